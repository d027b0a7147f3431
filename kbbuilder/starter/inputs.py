"""What the network is given, the same in training and in use.

No marker goes into the text, so one pass of the encoder serves every pair of mentions. A pair is described by where
each word of its sentence lies from it, in the text and in the dependency tree.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from kbbuilder.starter.outputs import ANTECEDENT_FORMS, FORMS

T = TypeVar("T")
Ints = NDArray[np.int64]

WINDOW_PIECES = 150
"""Sentences are read together up to this size."""
MAX_PIECES = 250
"""A longer sentence is encoded in parts."""
MAX_WORD_PIECES = 6
ANTECEDENTS = 40
"""A reference may stand for any of this many mentions before it, or for a name later in its sentence."""
OPENING, CLOSING, UNKNOWN_PIECE = 101, 102, 100

_TAGS = """CC CD DT EX FW IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP TO UH VB VBD VBG VBN VBP VBZ
WDT WP WP$ WRB HYPH $ , . : `` '' -LRB- -RRB-"""
_DEPS = """ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj dative dep
det dobj expl mark neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj poss preconj prep prt punct
quantmod relcl xcomp"""
_TYPES = "PERSON ORG GPE LOC FAC NORP PRODUCT WORK_OF_ART EVENT LAW LANGUAGE DATE TIME MONEY PERCENT CARDINAL"
_DEP_IDS = {dep: at for at, dep in enumerate(_DEPS.split(), 1)}
_SHAPES = ("lower", "Title", "UPPER", "miXed", "digit", "other")
_MARKS = [*_SHAPES, "first word", "glued", "later piece", *_TAGS.split(), *_DEP_IDS]
_MARKS += [f"{prefix}-{type}" for type in _TYPES.split() for prefix in "BI"]
_MARK_IDS = {mark: at for at, mark in enumerate(_MARKS, 1)}
MARKS = len(_MARKS) + 1
PARSED_MARKS = slice(1, 4)
"""The columns of a word's marks that come from spaCy: its tag, its dependency and its entity."""

REGIONS = 2 * 4 * 6
"""Outside the pair's sentence or in it; where in the text; where in the tree."""
_BELOW = np.array([0, 0, 0, 1, 2, 2], np.uint8)
"""In the tree, a word is 5 at the top of the pair's path, 4 on it and 3 over it. Any other has this, by its head's."""
_GAPS = np.array([0, 1, 2, 3, 5, 8, 13, 21, 34])
_STEPS = 7
_PAIR_SIZES = (2 * (len(_GAPS) + 1), (_STEPS + 1) ** 2, len(_DEP_IDS) + 1, len(_DEP_IDS) + 1, 2, 4 * 4 * 2)
_PAIR_STARTS = np.cumsum([0, *_PAIR_SIZES[:-1]])
PAIR_SHAPES = sum(_PAIR_SIZES)
_LINK_SIZES = (len(_GAPS) + 2, 8, len(_DEP_IDS) + 1, len(_DEP_IDS) + 1, 6, 2)
LINK_SHAPES = sum(_LINK_SIZES)


class Words(NamedTuple):
    """A sentence as spaCy parsed it."""

    words: Sequence[str]
    glued: Sequence[bool]
    """Whether no space comes before each word."""
    tags: Sequence[str]
    deps: Sequence[str]
    heads: Sequence[int]
    entities: Sequence[tuple[int, int, str]]


class Candidate(NamedTuple):
    """A mention, as a range of its sentence's words."""

    first: int
    stop: int
    root: int
    form: str


class Window(NamedTuple):
    ids: Ints
    """(pieces,)"""
    marks: Ints
    """(pieces, 5): shape, tag, dependency, entity, and place. 0 is none."""
    edges: Ints
    """(words, 2): each word's first and last piece."""


class Splitter:
    """Cuts words into the encoder's word pieces."""

    def __init__(self, tokenizer: Any) -> None:
        """`tokenizer` is a `tokenizers.Tokenizer`."""
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self.pieces = lru_cache(maxsize=50_000)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(word.replace("[", "[ "), add_special_tokens=False).ids
        return ids[:MAX_WORD_PIECES] or [UNKNOWN_PIECE]

    def size(self, sentence: Words) -> int:
        return sum(len(self.pieces(word)) for word in sentence.words)

    def windows(self, sentences: Sequence[Words]) -> Iterator[Window]:
        """One, unless a sentence is very long. Together they hold each word once, in order."""
        rows = [row for sentence in sentences for row in zip(sentence.words, _marks(sentence), strict=True)]
        for start, stop in self._cuts([word for word, _ in rows]):
            part = rows[start:stop]
            pieces = [self.pieces(word) for word, _ in part]
            sizes = np.array([len(own) for own in pieces])
            stops = sizes.cumsum() + 1
            marks = np.zeros((stops[-1] + 1, 5), np.int64)
            own_marks = np.array([own for _, own in part])
            marks[1:-1] = own_marks.repeat(sizes, axis=0)
            marks[1:-1, -1] = _MARK_IDS["later piece"]
            marks[stops - sizes] = own_marks
            ids = np.array([OPENING, *(piece for own in pieces for piece in own), CLOSING], np.int64)
            yield Window(ids, marks, np.stack([stops - sizes, stops - 1], axis=1))

    def _cuts(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """A window ends after a comma if it can, which keeps the names of a long list whole."""
        sizes = [len(self.pieces(word)) for word in words]
        commas = [at + 1 for at, word in enumerate(words) if word in (",", ";")]
        phrases = (sizes[start:stop] for start, stop in pairwise([0, *commas, len(words)]))
        runs = (run for phrase in phrases for run in grouped(phrase, int, MAX_PIECES))
        return pairwise(starts_of(sum(map(len, window)) for window in grouped(runs, sum, MAX_PIECES)))


def grouped(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Runs of items whose sizes add up to no more than the limit, unless one alone does."""
    group: list[T] = []
    total = 0
    for item in items:
        if (total := total + (own := size(item))) > limit and group:
            yield group
            group, total = [], own
        group.append(item)
    if group:
        yield group


def _marks(sentence: Words) -> list[list[int]]:
    entities = [""] * len(sentence.words)
    for first, stop, type in sentence.entities:
        entities[first:stop] = [f"B-{type}", *[f"I-{type}"] * (stop - first - 1)]
    places = ["first word", *("glued" if glued else "" for glued in sentence.glued[1:])]
    columns = zip(map(_shape, sentence.words), sentence.tags, sentence.deps, entities, places, strict=True)
    return [[_MARK_IDS.get(mark, 0) for mark in marks] for marks in columns]


def _shape(word: str) -> str:
    if word.islower():
        return "lower"
    if word.istitle():
        return "Title"
    if word.isupper():
        return "UPPER"
    return "digit" if word[0].isdigit() else "miXed" if word[0].isalpha() else "other"


def starts_of(sizes: Iterable[int]) -> list[int]:
    """Where each part starts when they are laid end to end, and then their total."""
    return list(accumulate(sizes, initial=0))


def as_one(sentences: Sequence[Words], candidates: Sequence[Sequence[Candidate]]) -> tuple[Words, list[Candidate]]:
    """Sentences and their mentions laid end to end, as one sentence with several roots and no entities."""
    starts = starts_of(len(sentence.words) for sentence in sentences)
    heads: list[int] = []
    placed: list[Candidate] = []
    for start, sentence, own in zip(starts, sentences, candidates, strict=False):
        heads += [start + head for head in sentence.heads]
        placed += [Candidate(start + first, start + stop, start + root, form) for first, stop, root, form in own]
    words, glued, tags, deps = (list(chain(*column)) for column in list(zip(*sentences, strict=True))[:4])
    return Words(words, glued, tags, deps, heads, ()), placed


def mention_inputs(
    sentences: Sequence[Words], candidates: Sequence[Sequence[Candidate]]
) -> tuple[Ints, NDArray[np.float32], Ints]:
    """For each mention of these sentences: its first, last and main word, weights that average it, and its form."""
    starts = starts_of(len(sentence.words) for sentence in sentences)
    placed = [(start, each) for start, own in zip(starts, candidates, strict=False) for each in own]
    words = np.array([[start + each.first, start + each.stop - 1, start + each.root] for start, each in placed])
    words, places = words.reshape(-1, 3).astype(np.int64), np.arange(starts[-1])
    inside = ((places >= words[:, :1]) & (places <= words[:, 1:2])).astype(np.float32)
    forms = np.array([FORMS.index(each.form) for _, each in placed], np.int64)
    return words, inside / inside.sum(axis=1, keepdims=True), forms


def pair_inputs(sentence: Words, candidates: Sequence[Candidate], pairs: Ints) -> tuple[Ints, Ints]:
    """For (pairs, 2) indexes of heads and tails: each word's region (pairs, words), and the shapes (pairs, 6)."""
    heads, places = np.array(sentence.heads), np.arange(len(sentence.words))
    used = np.flatnonzero(np.bincount(pairs.ravel()))
    candidates, (one, other) = [candidates[at] for at in used.tolist()], used.searchsorted(pairs.T)
    first, stop, root = np.array([each[:3] for each in candidates]).T
    ancestries = [_ancestry(sentence, each.root) for each in candidates]
    lengths = np.array(list(map(len, ancestries)))
    ancestors = np.array(list(chain(*ancestries)))
    above = np.zeros((len(candidates), len(places)), np.bool_)
    above[np.arange(len(ancestries)).repeat(lengths), ancestors] = True

    common = above[one] & above[other]
    shared = np.count_nonzero(common, axis=1)
    in_tree = (above[one] ^ above[other]) * np.uint8(4) + common * np.uint8(3)
    joined = np.flatnonzero(shared)
    in_tree[joined, ancestors[lengths.cumsum()[one[joined]] - shared[joined]]] = 5
    in_tree = np.maximum(in_tree, _BELOW.take(in_tree[:, heads]))

    near = (places >= first[:, None] - 3) & (places < stop[:, None] + 2)
    before, after = places < first[:, None], places >= stop[:, None]
    between = (after[one] | after[other]) & (before[one] | before[other])
    in_text = np.maximum(between * np.uint8(3), np.maximum(near[one] * np.uint8(2), near[other]))

    deps = np.array([_DEP_IDS.get(sentence.deps[each.root], 0) for each in candidates])
    spellings = np.array([sentence.words[each.root].lower() for each in candidates])
    ups, downs = (np.minimum(_STEPS, lengths[end] - shared) for end in (one, other))
    gaps = _GAPS.searchsorted(np.maximum(first[one], first[other]) - np.minimum(stop[one], stop[other]))
    gaps += (len(_GAPS) + 1) * (first[other] < first[one])
    shapes = [gaps, ups * (_STEPS + 1) + downs, deps[one], deps[other], spellings[one] == spellings[other]]
    turns, ends = _places_in_lists(sentence)[root].T
    shapes.append((ends[one] * 4 + ends[other]) * 2 + (turns[one] == turns[other]))
    return (REGIONS // 2 + in_text * 6 + in_tree).astype(np.int64), np.array(shapes).T + _PAIR_STARTS


def _ancestry(sentence: Words, word: int) -> list[int]:
    """The word and its ancestors."""
    words = [word]
    while (word := sentence.heads[word]) != words[-1]:
        words.append(word)
    return words


def _places_in_lists(sentence: Words) -> Ints:
    """For each word: how many are coordinated before it, and whether it is in no list, first, in the middle or last."""
    places = np.zeros((len(sentence.words), 2), np.int64)
    for word, (dep, head) in enumerate(zip(sentence.deps, sentence.heads, strict=True)):
        if dep == "conj" and head < word:
            places[word] = places[head, 0] + 1, 3
            places[head, 1] = 2 if places[head, 0] else 1
    return places


class Antecedents:
    """The mentions of a document so far that a reference could stand for, fed one sentence at a time."""

    def __init__(self) -> None:
        self._recent: list[tuple[int, int, int, str]] = []
        """Each one's number among the document's mentions, its sentence, its dependency and its main word."""
        self._counts: dict[str, int] = {}
        self._mentions = self._sentences = 0

    def add(self, sentence: Words, candidates: Sequence[Candidate]) -> Iterator[tuple[int, list[int], Ints]]:
        """For each reference: its number, those of its possible antecedents, and their shapes (antecedents, 6)."""
        own = [
            (number, self._sentences, _DEP_IDS.get(sentence.deps[each.root], 0), sentence.words[each.root].lower())
            for number, each in enumerate(candidates, self._mentions)
        ]
        for at, (row, each) in enumerate(zip(own, candidates, strict=True)):
            if each.form == "reference":
                later = [
                    own[after] for after in range(at + 1, min(at + 5, len(own))) if candidates[after].form == "name"
                ]
                if choices := self._recent[::-1] + later:
                    yield row[0], [choice[0] for choice in choices], self._shapes(row, choices)
            if each.form in ANTECEDENT_FORMS:
                self._recent = [*self._recent[1 - ANTECEDENTS :], row]
                self._counts[row[3]] = self._counts.get(row[3], 0) + 1
        self._mentions += len(candidates)
        self._sentences += 1

    def _shapes(self, reference: tuple[int, int, int, str], choices: Sequence[tuple[int, int, int, str]]) -> Ints:
        ranks = np.searchsorted(_GAPS, np.arange(len(choices)))
        ranks[len(self._recent) :] = len(_GAPS) + 1
        rows = [
            (
                min(reference[1] - sentence, 7),
                dep,
                reference[2],
                min(self._counts.get(word, 0), 5),
                word == reference[3],
            )
            for _, sentence, dep, word in choices
        ]
        return np.asarray(np.column_stack([ranks, np.array(rows, np.int64)]) + starts_of(_LINK_SIZES)[:-1])
