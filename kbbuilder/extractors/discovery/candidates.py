"""The arcs that are worth clustering. Most pairs of mentions in a sentence are unrelated, and no phrase joins those."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kbbuilder.config import builtin_relations
from kbbuilder.config.builtin import MORE_EXACT
from kbbuilder.extractors.openie import phrases_of
from kbbuilder.extractors.patterns.structure import Step, structure_of
from kbbuilder.extractors.starter_view import SURE, builtins_between
from kbbuilder.records import KIND, ROLE, Arc, Mention, pair_of

MAX_ARCS = 4_000
MAX_WORDS = 100_000
"""In the sentences of a sample, which is what the transformer's time depends on."""
_FROM_ONE_LIST = 2
_LINKS = ("IN", "TO", "RP")
_EMPTY_WORDS = {"a", "an", "the", "is", "are", "was", "were", "be", "been", "has", "have", "had"}


class Candidate(NamedTuple):
    """An arc read from its head to its tail. Whoever acts is the head, in either voice."""

    arc: Arc
    inverse: bool
    """The head is the later mention."""
    phrase: str = ""
    passive: bool = False
    """The phrase reads from the tail to the head, as "was bought by" does."""
    builtin: str | None = None
    """The built-in relation that the starter is sure of, if it is read as that. Its head is then that relation's."""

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

    @property
    def plain_words(self) -> tuple[str, ...]:
        """The phrase without figures and modifiers: "has signed a ten year deal with" is "signed deal with"."""
        words, tags = self.gist, self._tags
        is_link = [word == "of" or tags.get(word) in _LINKS for word in words]
        kept = []
        for at, word in enumerate(words):
            if is_link[at]:
                is_needed = not at or words[at - 1].isalpha()
            else:
                is_needed = tags.get(word, "").startswith("VB") or is_link[at + 1 : at + 2] != [False]
            kept += [word] * (is_needed and word.isalpha())
        return tuple(kept)

    @property
    def key_word(self) -> str:
        """The lemma that says most: that of "deal" in "signed a deal with", or of "met" in "met with"."""
        sentence, tags = self.arc.sentence, self._tags
        lemmas = dict(zip(map(str.lower, sentence.words), sentence.lemmas, strict=True))
        words = [word for word in self.plain_words if word in tags and tags[word] not in _LINKS]
        return lemmas[words[-1]] if words else " ".join(self.gist)

    @property
    def _tags(self) -> dict[str, str]:
        return dict(zip(map(str.lower, self.arc.sentence.words), self.arc.sentence.tags, strict=True))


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


def as_builtin(candidate: Candidate) -> Candidate | None:
    """The arc read as the likeliest built-in relation that its types allow, if the starter is sure of one."""
    head, tail = candidate.mentions
    read = [
        (chance, name, inverse)
        for (name, inverse), chance in builtins_between(candidate.arc.sentence, head, tail).items()
        if chance >= SURE and builtin_relations()[name].accepts(*(head.type, tail.type)[:: -1 if inverse else 1])
    ]
    vaguer = {name for name, exact in MORE_EXACT.items() if {each.lstrip("~") for each in exact} & {r[1] for r in read}}
    if not (read := [each for each in read if each[1] not in vaguer]):
        return None
    _, name, inverse = max(read)
    turned = inverse and not builtin_relations()[name].symmetric
    return candidate._replace(
        inverse=candidate.inverse != turned,
        passive=bool(candidate.phrase) and candidate.passive != turned,
        builtin=name,
    )


def is_telling(candidate: Candidate) -> bool:
    """Whether it says how two things are related, and not only what one of them is."""
    is_bare = candidate.phrase in ("", "is", "are", "was", "were", "am")
    return bool(candidate.builtin or not is_bare) and all(
        mention.type not in (ROLE, KIND) for mention in candidate.mentions
    )


def sample_of(candidates: Iterable[Candidate], share: float = 1.0) -> list[Candidate]:
    """Those of the sentences with the lowest hashes, up to this share of the limits.

    A copy adds nothing, nor does a long list.
    """

    def order(each: Candidate) -> tuple[str, int, str]:
        return each.arc.sentence.key, sum(mention.kind == "pronoun" for mention in each.mentions), each.arc.rank

    chosen: dict[tuple[str, tuple[str, str]], Candidate] = {}
    listed: Counter[tuple[str, str]] = Counter()
    lengths: dict[str, int] = {}
    words = 0
    for each in sorted(candidates, key=order):
        key, pair = each.arc.sentence.key, pair_of(*each.pair)
        if len(chosen) >= share * MAX_ARCS or (words >= share * MAX_WORDS and key not in lengths):
            break
        if (key, pair) not in chosen and listed[key, each.builtin or each.phrase] < _FROM_ONE_LIST:
            chosen[key, pair] = each
            listed[key, each.builtin or each.phrase] += 1
            if key not in lengths:
                lengths[key] = len(each.arc.sentence.words)
                words += lengths[key]
    return list(chosen.values())
