"""What a sentence says of a long list, it says of every item. The network loses the thread after a dozen of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kbbuilder.records.scores import RelationScore
from kbbuilder.starter.inputs import Candidate, Words

LONG = 10
WITNESSES = 6
"""Every item scores at least as high as this many do."""
_JOINTS: tuple[tuple[str, ...], ...] = ((",",), (";",), ("and",), (",", "and"), (";", "and"))


def spread_over_lists(
    scores: Sequence[RelationScore], sentence: Words, candidates: Sequence[Candidate]
) -> list[RelationScore]:
    found = {(score.head, score.tail, score.relation): score for score in scores}
    for items in _long_lists(sentence, candidates):
        listed = set(items)
        alike: dict[tuple[str, int, str], list[RelationScore]] = defaultdict(list)
        for score in scores:
            if (score.head in listed) != (score.tail in listed):
                end, other = ("head", score.tail) if score.head in listed else ("tail", score.head)
                alike[end, other, score.relation].append(score)
        for (end, _, relation), own in alike.items():
            for typical in sorted(own, key=lambda score: -score.chance)[WITNESSES - 1 : WITNESSES]:
                for score in (replace(typical, **{end: item}) for item in items):
                    key = score.head, score.tail, relation
                    found[key] = max(found.get(key, score), score, key=lambda each: each.chance)
    return list(found.values())


def _long_lists(sentence: Words, candidates: Sequence[Candidate]) -> Iterator[list[int]]:
    """The main words of names that follow each other with nothing else between. A list ends after its "and"."""
    runs: list[list[int]] = []
    stop = None
    for name in (each for each in candidates if each.form == "name"):
        joint = tuple(sentence.words[stop : name.first]) if stop else ()
        if joint not in _JOINTS:
            runs.append([])
        runs[-1].append(name.root)
        stop = None if joint in _JOINTS and "and" in joint else name.stop
    return (run for run in runs if len(run) >= LONG)
