"""The arcs that are worth clustering. Most pairs of mentions in a sentence are unrelated, and no phrase joins those."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kbbuilder.extractors.openie import phrases_of
from kbbuilder.extractors.patterns.structure import Step, structure_of
from kbbuilder.records import KIND, ROLE, Arc, Mention, pair_of

MAX_ARCS = 4_000
MAX_WORDS = 100_000
"""In the sentences of a sample, which is what the transformer's time depends on."""
_FROM_ONE_LIST = 2
_EMPTY_WORDS = {"a", "an", "the", "is", "are", "was", "were", "be", "been", "has", "have", "had"}


class Candidate(NamedTuple):
    """An arc read from its head to its tail. Whoever acts is the head, in either voice."""

    arc: Arc
    inverse: bool
    """The head is the later mention."""
    phrase: str = ""
    passive: bool = False
    """The phrase reads from the tail to the head, as "was bought by" does."""

    @property
    def mentions(self) -> tuple[Mention, Mention]:
        return self.arc.arguments(self.inverse)

    @property
    def pair(self) -> tuple[str, str]:
        return self.arc.pair[::-1] if self.inverse else self.arc.pair

    @property
    def route(self) -> tuple[Step, ...]:
        return structure_of(self.arc.sentence).route(*self.mentions) or ()

    @property
    def gist(self) -> tuple[str, ...]:
        return gist_of(self.phrase)


def gist_of(phrase: str) -> tuple[str, ...]:
    """
    >>> gist_of("has been the Mayor of"), gist_of("has")
    (('mayor', 'of'), ('has',))
    """
    words = phrase.lower().split()
    return tuple([word for word in words if word not in _EMPTY_WORDS] or words)


def candidates_of(arcs: Sequence[Arc]) -> Iterator[Candidate]:
    """One for each arc. An arc that has no phrase is taken in reading order."""
    phrases = phrases_of(arcs)
    for arc in arcs:
        if (phrase := phrases.get(arc.kb_id)) is None:
            yield Candidate(arc, False)
            continue
        found = Candidate(arc, phrase.inverse, phrase.text)
        is_passive = phrase.text.endswith(" by") and [step[:2] for step in found.route] == [
            ("obj", False),
            ("subj", True),
        ]
        yield found._replace(inverse=not phrase.inverse, passive=True) if is_passive else found


def is_telling(candidate: Candidate) -> bool:
    """Whether it says how two things are related, and not only what one of them is."""
    is_bare = candidate.phrase in ("", "is", "are", "was", "were", "am")
    return not is_bare and all(mention.type not in (ROLE, KIND) for mention in candidate.mentions)


def sample_of(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Those of the sentences with the lowest hashes, up to the limits. A copy adds nothing, nor does a long list."""

    def order(each: Candidate) -> tuple[str, int, str]:
        return each.arc.sentence.key, sum(mention.kind == "pronoun" for mention in each.mentions), each.arc.rank

    chosen: dict[tuple[str, tuple[str, str]], Candidate] = {}
    listed: Counter[tuple[str, str]] = Counter()
    lengths: dict[str, int] = {}
    words = 0
    for each in sorted(candidates, key=order):
        key, pair = each.arc.sentence.key, pair_of(*each.pair)
        if len(chosen) == MAX_ARCS or (words >= MAX_WORDS and key not in lengths):
            break
        if (key, pair) not in chosen and listed[key, each.phrase] < _FROM_ONE_LIST:
            chosen[key, pair] = each
            listed[key, each.phrase] += 1
            if key not in lengths:
                lengths[key] = len(each.arc.sentence.words)
                words += lengths[key]
    return list(chosen.values())
