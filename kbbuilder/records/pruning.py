"""Which arcs the graph stores. Extractors are shown every pair of mentions, but half of those could mean nothing.

Ingestion stores the plausible arcs, which the parse alone decides, and only those are sampled as neighbours. Labelling
adds any other that it has something to say of, so leaving one out never loses a fact.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from kbbuilder.records.arcs import Arc, Neighbourhood, arc_between, mention_pairs, neighbourhood_of, pair_of
from kbbuilder.records.labels import Label, Phrase
from kbbuilder.records.parses import KIND, ROLE, VALUES, Mention, Parse, Sentence
from kbbuilder.records.scores import LIKELY
from kbbuilder.records.statements import scores_in

NEAR = 3
"""Steps in the dependency tree, from a name to a date."""
NEAR_IN_A_LIST = 2
NEAR_PAST_NAMES = 6
_LISTING = {"conj", "appos"}


def plausible_arcs(document: str, parse: Parse) -> Iterator[Arc]:
    for sentence in parse.sentences:
        yield from (arc_between(document, sentence, head, tail) for head, tail in plausible_pairs(sentence))


def stored_neighbourhood(arcs: Iterable[Arc]) -> Neighbourhood:
    """The samples that a build would show an extractor if the graph held just these arcs' sentences."""
    stored: list[Arc] = []
    for sentence, own in groupby(arcs, key=lambda arc: arc.sentence):
        plausible = set(plausible_pairs(sentence))
        stored += (arc for arc in own if (arc.head, arc.tail) in plausible)
    return neighbourhood_of(stored)


@lru_cache(maxsize=16)
def plausible_pairs(sentence: Sentence) -> list[tuple[Mention, Mention]]:
    """One for each two entities that the sentence may relate: the closest mentions that the starter read, if any."""
    scores = scores_in(sentence)
    rising = sorted((min(each.chance * each.certainty, LIKELY), each.head, each.tail) for each in sentence.scores)
    chances = {frozenset(roots): chance for chance, *roots in rising}
    best: dict[tuple[str, str], tuple[tuple[float, int, int], Mention, Mention]] = {}
    for head, tail in mention_pairs(sentence, unresolved=False):
        values = (head.type in VALUES) + (tail.type in VALUES)
        if values == 2:
            continue
        read = scores.between(head, tail) or scores.between(tail, head)
        if not read and {head.type, tail.type} & {ROLE, KIND}:
            continue
        up, down = sentence.path(head.root, tail.root)
        steps = [sentence.deps[token] for token in (*up[:-1], *down)]
        if read or not (len(steps) > NEAR if values else _are_far(sentence, head, tail, steps)):
            rank = chances.get(frozenset((head.root, tail.root)), 0), -len(steps), head.end - tail.start
            pair = pair_of(head.entity or "", tail.entity or "")
            if pair not in best or rank > best[pair][0]:
                best[pair] = rank, head, tail
    return [(head, tail) for _, head, tail in best.values()]


def _are_far(sentence: Sentence, head: Mention, tail: Mention, steps: Sequence[str]) -> bool:
    """Two names that are distant items of a list, or that other names and much of the sentence stand between."""
    if _LISTING.issuperset(steps):
        return len(steps) > NEAR_IN_A_LIST
    if len(steps) <= NEAR_PAST_NAMES:
        return False
    names = (each for each in sentence.mentions if each.entity and each.type not in VALUES)
    return len({each.start for each in names if head.end <= each.start and each.end <= tail.start}) > 1


def telling_arcs(
    labels: Sequence[Label], arcs: Mapping[str, Arc], plausible: Collection[str], symmetric: Collection[str]
) -> set[str]:
    """The arcs with an inference, a verdict, or a label that no plausible arc of their sentence has as surely."""

    def said(label: Label) -> tuple[int, str, Iterable[str]]:
        arc = arcs[label.arc]
        ends = arc.pair[::-1] if label.inverse else arc.pair
        return arc.sentence.start, label.relation, pair_of(*ends) if label.relation in symmetric else ends

    shown = {said(each): each.confidence for each in labels if each.arc in plausible and not each.inferred}
    others = (each for each in labels if each.arc not in plausible)
    found = {each.arc for each in others if each.inferred or each.verdict or each.confidence > shown.get(said(each), 0)}
    return found | {each.via.arc for each in labels if each.via and each.via.arc in arcs}


def worded_arcs(phrases: Mapping[str, Phrase], arcs: Mapping[str, Arc], plausible: Collection[str]) -> set[str]:
    """One arc for each phrase that a sentence has for two entities: the plausible one, if it is among them."""
    chosen: dict[tuple[int, str, Iterable[str]], str] = {}
    for kb_id in sorted(phrases, key=lambda kb_id: kb_id not in plausible):
        arc, phrase = arcs[kb_id], phrases[kb_id]
        chosen.setdefault((arc.sentence.start, phrase.text, arc.pair[::-1] if phrase.inverse else arc.pair), kb_id)
    return {*chosen.values()}
