"""What the starter read between two entities, whichever of their mentions in the sentence it read it of."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import lru_cache
from heapq import nlargest
from itertools import product

from kbbuilder.records.arcs import Arc
from kbbuilder.records.parses import Mention, Sentence
from kbbuilder.records.scores import LIKELY, PairStatus, RelationScore, Status

_MAX_COREFERENTS = 6


class ScoresByEntity:
    """A sentence's surest score of each relation, for each two of its entities."""

    def __init__(self, sentence: Sentence) -> None:
        at: dict[int, list[Hashable]] = defaultdict(list)
        for mention in sentence.mentions if sentence.scores else ():
            at[mention.root].append(_identity(mention))
        self._scores: dict[tuple[Hashable, Hashable], dict[str, RelationScore]] = defaultdict(dict)
        self._at = at
        tails: dict[tuple[int, str], dict[Hashable, float]] = defaultdict(dict)
        for score in sorted(sentence.scores, key=lambda score: score.chance * score.certainty):
            own, tail = tails[score.head, score.relation], tuple(at[score.tail])
            own[tail] = max(own.get(tail, 0), score.chance)
            for pair in product(at[score.head], at[score.tail]):
                self._scores[pair][score.relation] = score
        self._likeliest = {key: nlargest(2, own.items(), key=lambda tail: tail[1]) for key, own in tails.items()}

    def between(self, head: Mention, tail: Mention) -> Mapping[str, RelationScore]:
        return self._scores.get((_identity(head), _identity(tail)), {})

    def rival(self, score: RelationScore) -> float:
        """The highest chance that its head has the same relation to another entity."""
        own = tuple(self._at[score.tail])
        return next((chance for tail, chance in self._likeliest[score.head, score.relation] if tail != own), 0.0)


scores_in = lru_cache(maxsize=16)(ScoresByEntity)


def qualifier_spans(arc: Arc, relation: str) -> dict[str, tuple[int, int]]:
    """Each qualifier's tokens. The starter points to them for each relation that it scores.

    Any other relation takes those of a likely one, else those of whatever joins the pair, else an unlikely one's.
    """
    scores = scores_in(arc.sentence)
    found = [score for way in (False, True) for score in scores.between(*arc.arguments(way)).values()]
    best = max(found, key=lambda score: (score.relation == relation, score.chance * score.certainty), default=None)
    spans = best.qualifiers if best else ()
    if not (best and (best.relation == relation or best.chance >= LIKELY)) and (pair := _of_pair(arc)):
        spans = pair.qualifiers or spans
    return {name: (first, stop) for name, first, stop in spans}


def status_of(arc: Arc) -> Status:
    read = _of_pair(arc)
    return read.status if read else "asserted"


def _of_pair(arc: Arc) -> PairStatus | None:
    """Of whatever joins the two entities, as read between their closest mentions."""
    sentence = arc.sentence
    if not sentence.statuses:
        return None
    ones, others = (
        [each for each in sentence.mentions if _identity(each) == _identity(end) and not _is_relative(sentence, each)]
        or [end]
        for end in (arc.head, arc.tail)
    )
    roots = [(one.root, other.root) for one in ones[:_MAX_COREFERENTS] for other in others[:_MAX_COREFERENTS]]
    first, second = sorted(min(roots, key=lambda pair: sum(map(len, sentence.path(*pair)))))
    return next((each for each in sentence.statuses if (each.first, each.second) == (first, second)), None)


def _identity(mention: Mention) -> Hashable:
    return mention.entity or mention.root


def _is_relative(sentence: Sentence, mention: Mention) -> bool:
    """The starter is asked about the noun that "who" follows, and not about "who"."""
    return mention.kind == "pronoun" and sentence.tags[mention.root].startswith("W")
