"""Which of a document's inferences are worth keeping beside what its sentences state."""

from collections.abc import Iterator, Mapping, Sequence

from kbbuilder.config import Config
from kbbuilder.config.builtin import MORE_EXACT
from kbbuilder.records import Arc, Label


def worth_keeping(labels: Sequence[Label], arcs: Mapping[str, Arc], config: Config) -> Iterator[Label]:
    """The labels, without inferences that a believed statement repeats, puts more exactly, reverses or rules out."""
    stated = {
        (head, each.relation, tail)
        for each in labels
        if not each.inferred and each.confidence >= config.min_confidence
        for head, tail in [arcs[each.arc].pair[:: -1 if each.inverse else 1]]
    }
    settled = {
        (head, name)
        for head, name, _ in stated
        if config.relations[name].single_value and config.relations[name].permanent
    }
    for label in labels:
        if label.via:
            name, head, tail = label.relation, label.via.head, label.via.tail
            covering = [name, f"~{name}", *MORE_EXACT.get(name, ())]
            said = ((tail, each[1:], head) if each[0] == "~" else (head, each, tail) for each in covering)
            if (head, name) in settled or not stated.isdisjoint(said):
                continue
        yield label
