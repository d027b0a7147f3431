"""A sentence as a row of units, which are what gets an IOB tag: each of the starter's names, and each other word."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from kbbuilder.english.lexicon import FUNCTION_WORDS
from kbbuilder.english.spelling import abbreviates, is_acronym, words_of
from kbbuilder.records.tokens import Tokens
from kbbuilder.starter.outputs import NAMING_FORMS
from kbbuilder.starter.passage import Floats, Proposal

Run = tuple[int, int]
"""A first unit, and one past the last."""


class Units:
    def __init__(self, tokens: Tokens, states: Floats, proposals: Sequence[Proposal]) -> None:
        """`states` and `proposals` are the starter's, for this sentence."""
        self.tokens = tokens
        names = {each.first: _without_suffix(tokens, each) for each in proposals if each.form in NAMING_FORMS}
        inside = {at for name in names.values() for at in range(name.first + 1, name.stop)}
        self.edges = [at for at in range(len(tokens) + 1) if at not in inside]
        self.names = [names.get(first) for first in self.edges[:-1]]
        sizes = np.diff(self.edges).astype(np.float32)
        self.states = np.asarray(np.add.reduceat(states, self.edges[:-1]) / sizes[:, None], np.float32)
        self.texts = [tokens.phrase(*span) for span in pairwise(self.edges)]

    def __len__(self) -> int:
        return len(self.names)

    def span(self, run: Run) -> tuple[int, int]:
        """As a range of tokens."""
        return self.edges[run[0]], self.edges[run[1]]

    def text(self, run: Run) -> str:
        return self.tokens.phrase(*self.span(run))

    def covering(self, start: int, end: int) -> Run:
        """The units that overlap these offsets in the tokens' text."""
        first, stop = self.tokens.covering(start, end)
        return bisect_left(self.edges, first + 1) - 1, bisect_left(self.edges, stop)

    def name(self, run: Run) -> Proposal | None:
        """The starter's name, if the run is just that."""
        return self.names[run[0]] if run[1] - run[0] == 1 else None

    def defined_acronyms(self) -> Iterator[int]:
        """Those that stand in a bracket straight after their long form."""
        for unit, text in enumerate(self.texts[2:], 2):
            if self.texts[unit - 1] == "(" and is_acronym(text):
                letters = "".join(words_of(text))
                firsts = range(max(0, unit - 2 * len(letters) - 4), unit - 1)
                starts = (first for first in firsts if self.texts[first].lower() not in FUNCTION_WORDS)
                if any(abbreviates(letters, words_of(self.text((first, unit - 1)))) for first in starts):
                    yield unit


def is_suffix(tokens: Tokens, at: int) -> bool:
    """Whether this word makes an adjective of what is before its hyphen: morphine-induced, HIV-positive."""
    word = tokens.words[at]
    return tokens.joins(at - 1) and word.islower() and (tokens.tags[at][:2] in ("VB", "JJ") or word.endswith("ed"))


def _without_suffix(tokens: Tokens, name: Proposal) -> Proposal:
    return (
        name._replace(stop=name.stop - 2) if name.stop - name.first > 2 and is_suffix(tokens, name.stop - 1) else name
    )
