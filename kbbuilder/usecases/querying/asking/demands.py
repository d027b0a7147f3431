"""What a question asks of a fact besides its relation: a type of answer, a post, a time, and its other words."""

from collections.abc import Sequence
from functools import lru_cache

from kbbuilder.config.builtin import SAME_POST
from kbbuilder.english import well_known
from kbbuilder.english.questions import asking_word, is_content, is_of_the_past, words_in
from kbbuilder.english.word_vectors import stem
from kbbuilder.graph.asking import Link
from kbbuilder.records import DATE
from kbbuilder.usecases.querying.asking.names import Name
from kbbuilder.usecases.querying.asking.wordings import Match, Step, Wordings, is_post


class Demands:
    def __init__(self, wordings: Wordings, words: Sequence[str], phrase: Sequence[str], others: Sequence[Name]) -> None:
        """`others` are the names among the question's `words` that the phrase is not about."""
        self._wordings, self._phrase = wordings, phrase
        self._types = wordings.types_asked(phrase)
        self._content = {at: stem(word) for at, word in enumerate(phrase) if is_content(word)}
        self._excepted = {entity for name in others if name.is_excepted(words) for entity in name.entities}
        named = (words[name.first : name.stop] for name in others if not name.is_excepted(words))
        self._named = {stem(word) for own in named for word in own}

    def are_met(self, link: Link, step: Step, match: Match) -> bool:
        if step.by_post and not self._post() <= _stems(_same_post(link.title or link.sentence or "")):
            return False
        if link.end in self._excepted or not self._has_type(link):
            return False
        return self._named <= _said(link) and self._has_words(link, match)

    def merit(self, link: Link) -> float:
        """Orders the facts that meet them. It is less than the worth of one word of a wording."""
        place = well_known.look_up(link.end.name)
        return (
            0.3 * (link.former == is_of_the_past(self._phrase))
            + 0.05 * len(_said(link).intersection(self._content.values()))
            + 0.1 * (link.end.type in self._types)
            + 0.1 * bool(place and place.rank in self._phrase)
            + 0.1 * (link.confidence - link.inferred)
            + 0.02 * min(link.support, 3)
        )

    def _post(self) -> frozenset[str]:
        """The stems of the job title that is named, with the word that narrows it: "finance minister"."""
        last = max(at for at, word in enumerate(self._phrase) if is_post(word))
        return _stems(_same_post(" ".join(filter(is_content, self._phrase[max(0, last - 1) : last + 1]))))

    def _has_type(self, link: Link) -> bool:
        """A noun after "which" is only a hint, since a company may be the answer to "which owner"."""
        if DATE in self._types:
            return link.end.type == DATE or link.is_dated
        return asking_word(self._phrase) in ("which", "what") or self._wordings.could_answer(link.end.type, self._types)

    def _has_words(self, link: Link, match: Match) -> bool:
        """One word may be left over, unless it governs the question: "how tall", "the size of", "wants to buy"."""
        phrase, said = self._phrase, _said(link)
        left = [
            at
            for at, own in self._content.items()
            if phrase[at] not in match.words and own not in said and not self._wordings.names_a_type(phrase[at])
        ]
        return len(left) <= 1 and not any(map(self._governs, left))

    def _governs(self, at: int) -> bool:
        before, after = self._phrase[at - 1 : at], self._phrase[at + 1 : at + 2]
        return "how" in before or "of" in after or ("to" in after and at + 2 in self._content)


def _said(link: Link) -> frozenset[str]:
    return _stems(f"{link.sentence or ''} {link.title or ''} {link.end.name}")


@lru_cache(maxsize=64)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words_in(text)))


def _same_post(title: str) -> str:
    return SAME_POST.get(title.lower(), title)
