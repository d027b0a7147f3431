"""Gives a label the dates, the sum and the share that the starter pointed to in its sentence."""

from collections.abc import Mapping

from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.english.date_values import absolute_date
from kbbuilder.english.sums import amount_in, share_in
from kbbuilder.records import DATE, Arc, Label
from kbbuilder.records.qualifiers import Qualifiers, before
from kbbuilder.records.statements import qualifier_spans


def qualified(label: Label, arc: Arc, relation: Relation, dates: Mapping[str, str]) -> Label:
    """`dates` has the value of each of the document's date entities."""
    if label.inferred:
        return label
    words, spans = arc.sentence.words, qualifier_spans(arc, label.relation)
    start, end = (_date(arc, *spans[name], dates) if name in spans else None for name in ("from", "to"))
    if start and end and spans["from"][1] > spans["to"][0] and spans["to"][1] > spans["from"][0]:
        start, end = (None, end) if label.former else (start, None)
    elif start and end and before(end, start):
        start = end = None
    lead_in = words[max(0, spans["from"][0] - 2) : spans["from"][0] + 1] if start else ()
    qualifiers = Qualifiers(
        start,
        end,
        amount_in(words, *spans["amount"]) if "amount" in spans else None,
        share_in(words, *spans["share"]) if "share" in spans else None,
        ongoing="since" in map(str.lower, lead_in),
        argument=(dates.get(arc.pair[0]) or dates.get(arc.pair[1])) if relation.permanent else None,
    )
    return replace(label, qualifiers=qualifiers)


def _date(arc: Arc, first: int, stop: int, dates: Mapping[str, str]) -> str | None:
    """That of the date mention there, which knows what "Monday" means. An argument does not qualify its relation."""
    sentence = arc.sentence
    there = [each for each in sentence.mentions if each.first < stop and first < each.stop]
    if arc.head in there or arc.tail in there:
        return None
    if found := [each for each in there if each.type == DATE]:
        return dates.get(found[0].entity or "") if len(found) == 1 else None
    value = absolute_date(" ".join(sentence.words[first:stop]))
    return value if value and value >= "1000" else None
