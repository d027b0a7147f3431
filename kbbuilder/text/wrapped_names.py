"""Whether one capitalised word on a line starts a name that the next line ends, or is a heading or a signature."""

import re
from collections.abc import Callable
from functools import cached_property

from kbbuilder.english.lexicon import INSTITUTIONS, LEGAL_FORMS, OPENERS
from kbbuilder.english.name_lexicon import FIRST_NAMES
from kbbuilder.records.folding import folded

_WORD = r"[^\W\d_][\w\u0300-\u036f'’-]{0,40}"
_ONE_WORD = re.compile(_WORD)
_OPENING = re.compile(rf"({_WORD}?)(?:['’]s)?[.,]? (\S+)")
_PAIR = re.compile(rf"\b(?=({_WORD}?) ({_WORD}?)(?:['’]s)?\b(?![-\u0300-\u036f]))")


class WrappedNames:
    def __init__(self, text: str, is_common_word: Callable[[str], bool]) -> None:
        self._text, self._is_common_word = text, is_common_word

    def runs_on(self, line: str, following: str) -> bool:
        opening = _OPENING.match(following)
        if not (opening and _ONE_WORD.fullmatch(line) and line[0].isupper() and following[0].isupper()):
            return False
        second, third = opening.groups()
        if second == line or second in OPENERS:
            return False
        if (line, second) in self._pairs:
            return True
        if line.isupper():
            return False
        if folded(line) not in FIRST_NAMES:
            ends_a_name = second.lower() in INSTITUTIONS | LEGAL_FORMS or not self._is_common_word(second)
            return ends_a_name and not third[0].isupper() and not self._is_common_word(line)
        if third[0].isupper():
            # "Mara Tolland" and "Tessel Labs" need no first name before them, and "García Márquez" does.
            return not (folded(second) in FIRST_NAMES or third.lower().rstrip(".,") in INSTITUTIONS | LEGAL_FORMS)
        return second.lower() not in self._small_words or not self._is_common_word(second)

    @cached_property
    def _small_words(self) -> set[str]:
        return {word for word in _ONE_WORD.findall(self._text) if word.islower()}

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return {(one, other) for one, other in _PAIR.findall(self._text) if one[0].isupper() and other[0].isupper()}
