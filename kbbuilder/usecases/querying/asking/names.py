"""Finds the entities that a question names, by the hashes of its runs of words and by the index of aliases."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kbbuilder.english.lexicon import HONORIFICS
from kbbuilder.english.name_lexicon import CONNECTIVES
from kbbuilder.english.questions import ASKING, EXCEPTING, FUNCTION_WORDS, WORD, words_in
from kbbuilder.graph import Transaction, asking
from kbbuilder.graph.asking import Named
from kbbuilder.records import CONCEPT, DATE, UNKNOWN, name_id
from kbbuilder.records.parses import VALUES
from kbbuilder.text import name_keys
from kbbuilder.usecases.querying.asking.wordings import is_post

MAX_NAME_WORDS = 12
MAX_PLAIN_WORDS = 5
"""Of a name that does not both start and end with a capital or a digit."""
MAX_NAMES = 6
MAX_NAMESAKES = 4
_BRACKETS = re.compile(r" ?\([^()]{1,60}\)")

Span = tuple[int, int]


class Name(NamedTuple):
    first: int
    stop: int
    """A range of the question's words."""
    entities: Sequence[Named]
    """The best-known first. Empty for a name that the graph lacks."""

    def is_excepted(self, words: Sequence[str]) -> bool:
        """The question asks for another: "before Ann Lee"."""
        return self.first > 0 and words[self.first - 1] in EXCEPTING


class Question:
    def __init__(self, text: str, is_known: Callable[[str], bool]) -> None:
        """`is_known` tells the words for relations, types and jobs, which start no name in lower case."""
        self.text, self.words = text, words_in(text)
        self._tokens = list(WORD.finditer(text))
        self._is_common = [word in FUNCTION_WORDS or is_known(word) for word in self.words]
        capitals = [token[0] != token[0].lower() for token in self._tokens]
        is_headline = self.words[0] in ASKING and capitals[1:2] == [True] and self._is_common[1]
        if text.isupper() or (is_headline and not self._tokens[1][0].isupper()):
            capitals = [False] * len(capitals)
        if self._is_common[0] and not (capitals[1:2] == [True] and self.words[0] not in FUNCTION_WORDS):
            capitals[0] = False
        self._capitals = capitals

    def written(self, span: Span) -> str:
        return self.text[self._tokens[span[0]].start() : self._tokens[span[1] - 1].end()]

    def names(self, tx: Transaction) -> list[Name]:
        """In reading order. Job titles, class nouns and dates count only in a question that names nothing else."""
        spans = {span: _prefixes(self.written(span)) for span in self._spans()}
        runs = {self.written(span): span for span in list(self._runs())[: 2 * MAX_NAMES]}
        found, partly = asking.entities(tx, {prefix for own in spans.values() for prefix in own}, runs)
        candidates: dict[Span, list[Named]] = defaultdict(list)
        for span, prefixes in spans.items():
            candidates[span] += (entity for prefix in prefixes for entity in found.get(prefix, ()))
        for text, span in runs.items():
            candidates[span] += found.get(text, ())
            if not candidates[span] and len(partly.get(text, ())) == 1:
                candidates[span] += partly[text]
        tests = (self._is_proper, lambda _, entity: entity.type not in VALUES, lambda *_: True)
        chosen = (self._longest({k: [e for e in v if test(k, e)] for k, v in candidates.items()}) for test in tests)
        names = next(chosen)
        unknown = self._unknown(names)
        return sorted([*names, *unknown] or next(filter(None, chosen), []), key=lambda name: name.first)

    def _is_proper(self, span: Span, entity: Named) -> bool:
        return entity.type not in VALUES and (any(self._capitals[slice(*span)]) or entity.name.islower())

    def _spans(self) -> Iterator[Span]:
        """Where capitals mark names, one that starts in lower case has no function word."""
        is_marked = [capital or word[0].isdigit() for word, capital in zip(self.words, self._capitals, strict=True)]
        edges = [at for at, word in enumerate(self.words) if is_marked[at] or word not in FUNCTION_WORDS]
        has_capitals = any(self._capitals)
        for place, first in enumerate(edges):
            for count, last in enumerate(edges[place:]):
                if last - first >= MAX_NAME_WORDS or (has_capitals and not is_marked[first] and last - first > count):
                    break
                is_a_job = first > 0 and self.words[first - 1] in ("a", "an") and is_post(self.words[last])
                is_short = last - first < MAX_PLAIN_WORDS and (is_a_job or not all(self._is_common[first : last + 1]))
                if is_short or (is_marked[first] and is_marked[last]):
                    yield first, last + 1

    def _runs(self) -> Iterator[Span]:
        """What looks like a whole name, with and without the title before it and the small words within it."""
        marks = self._capitals
        if not any(capital and not common for capital, common in zip(marks, self._is_common, strict=True)):
            marks = [not common for common in self._is_common]
        joined = [
            mark or (word in CONNECTIVES and marks[at - 1 : at + 2 : 2] == [True, True])
            for at, (mark, word) in enumerate(zip(marks, self.words, strict=True))
        ]
        for first, stop in dict.fromkeys([*_true_ranges(marks), *_true_ranges(joined)]):
            yield first, stop
            titled = max((at + 1 for at in range(first, stop - 1) if self._is_title(at)), default=None)
            if titled:
                yield titled, stop

    def _is_title(self, at: int) -> bool:
        return self.words[at] in HONORIFICS or is_post(self.words[at])

    def _longest(self, candidates: dict[Span, list[Named]]) -> list[Name]:
        names: list[Name] = []
        found = (self._qualified(*span, {*own}) for span, own in candidates.items() if own)
        for name in sorted(found, key=lambda name: (name.first - name.stop, name.first)):
            if all(name.stop <= other.first or other.stop <= name.first for other in names):
                names.append(name)
        return names[:MAX_NAMES]

    def _qualified(self, first: int, stop: int, namesakes: set[Named]) -> Name:
        """Words in brackets after a name belong to it, and choose among its namesakes: "Mercury (planet)"."""
        if brackets := _BRACKETS.match(self.text, self._tokens[stop - 1].end()):
            stop += len(words_in(brackets[0]))
            namesakes = {each for each in namesakes if words_in(each.name) == self.words[first:stop]} or namesakes
        text = self.written((first, stop)).lower()
        ranked = sorted(namesakes, key=lambda each: (-each.documents, each.name.lower() != text, each.kb_id))
        return Name(first, stop, ranked[:MAX_NAMESAKES])

    def phrases(self) -> list[str]:
        """Its runs of several words that look like names, whether the graph has them or not."""
        return [self.written(span) for span in self._runs() if span[1] - span[0] > 1][: 2 * MAX_NAMES]

    def _unknown(self, names: Sequence[Name]) -> list[Name]:
        """The runs of words with capitals that no entity accounts for."""
        taken = {at for name in names for at in range(name.first, name.stop)}
        left = [
            capital and at not in taken and not self._is_title(at) and (not self._is_common[at] or at - 1 in taken)
            for at, capital in enumerate(self._capitals)
        ]
        return [Name(*span, ()) for span in _true_ranges(left) if span != (0, 1)]


def _true_ranges(marks: Sequence[bool]) -> Iterator[Span]:
    for mark, own in groupby(range(len(marks)), marks.__getitem__):
        if mark:
            places = list(own)
            yield places[0], places[-1] + 1


def _prefixes(name: str) -> list[str]:
    types = (UNKNOWN, CONCEPT) if name.islower() else (UNKNOWN, DATE) if name[-1].isdigit() else (UNKNOWN,)
    return [name_id(key) for key in sorted(name_keys(name, types))]
