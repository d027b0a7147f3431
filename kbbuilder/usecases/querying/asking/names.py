"""Finds the entities that a question names: by the hashes of its runs of words, and in the index of names and aliases."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from kbbuilder.english.lexicon import HONORIFICS
from kbbuilder.english.name_lexicon import CONNECTIVES
from kbbuilder.english.questions import ASKING, FUNCTION_WORDS, WORD, words_in
from kbbuilder.graph import Transaction, asking
from kbbuilder.graph.asking import Named
from kbbuilder.records import CONCEPT, UNKNOWN, name_id
from kbbuilder.records.parses import VALUES
from kbbuilder.text import name_keys
from kbbuilder.usecases.querying.asking.wordings import is_post

MAX_NAME_WORDS = 12
MAX_PLAIN_WORDS = 3
"""Of a name that does not start with a capital."""
MAX_NAMES = 6
MAX_NAMESAKES = 3

Span = tuple[int, int]


class Name(NamedTuple):
    first: int
    stop: int
    """A range of the question's words."""
    entities: Sequence[Named]
    """The best-known first. Empty for a name that the graph lacks."""


class Question:
    def __init__(self, text: str, is_known: Callable[[str], bool]) -> None:
        """`is_known` tells the words for relations, types and jobs, which start no name in lower case."""
        self.text, self.words = text, words_in(text)
        self._tokens = list(WORD.finditer(text))
        self._is_common = [word in FUNCTION_WORDS or is_known(word) for word in self.words]
        capitals = [not token[0].islower() and token[0][0].isalpha() for token in self._tokens]
        is_shouted = len(capitals) > 2 and all(capitals[:2]) and self.words[0] in ASKING and self._is_common[1]
        if is_shouted and not self._tokens[1][0].isupper() or text.isupper():
            capitals = [False] * len(capitals)
        if capitals and self._is_common[0] and not (capitals[1:2] == [True] and self.words[0] not in FUNCTION_WORDS):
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
        can_bound = [capital or word not in FUNCTION_WORDS for word, capital in zip(self.words, self._capitals, strict=True)]
        has_capitals = any(self._capitals)
        for first in filter(can_bound.__getitem__, range(len(self.words))):
            is_open = self._capitals[first] or self.words[first][0].isdigit() or not has_capitals
            for stop in range(first + 1, min(first + (MAX_NAME_WORDS if is_open else MAX_PLAIN_WORDS), len(can_bound)) + 1):
                if not is_open and not can_bound[stop - 1]:
                    break
                if can_bound[stop - 1] and (self._capitals[first] or not all(self._is_common[first:stop])):
                    yield first, stop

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
        for first, stop in sorted(filter(candidates.get, candidates), key=lambda span: (span[0] - span[1], span)):
            if all(stop <= name.first or name.stop <= first for name in names):
                own = {each.kb_id: each for each in candidates[first, stop]}.values()
                text = self.written((first, stop)).lower()
                ranked = sorted(own, key=lambda each: (-each.documents, each.name.lower() != text, each.kb_id))
                names.append(Name(first, stop, ranked[:MAX_NAMESAKES]))
        return names[:MAX_NAMES]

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


@lru_cache(maxsize=4096)
def _prefixes(name: str) -> list[str]:
    return [name_id(key) for key in sorted(name_keys(name, (UNKNOWN, CONCEPT) if len(name.split()) > 3 else ()))]
