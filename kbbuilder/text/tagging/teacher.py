"""Labels a sample of sentences from descriptions and example names.

A candidate is first compared with each description, and with the everyday kinds in other_kinds.txt, which stand for
"none of them". Then each type and kind takes the mean of its candidates and its examples, and all are compared again,
as in seeded k-means (Basu et al., 2002). That is how the user's documents teach what a description leaves unsaid.

The constants were chosen on the training parts of CrossNER and CDR.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from kbbuilder.english.lexicon import FUNCTION_WORDS
from kbbuilder.starter.passage import Floats, fine_types
from kbbuilder.text.linking.keys import term_key
from kbbuilder.text.tagging.candidates import Candidate, candidates
from kbbuilder.text.tagging.phrases import unit_length
from kbbuilder.text.tagging.units import Run, Units

SAME_KIND = 0.65
"""An everyday kind that is this like a description is left out."""
CONTEXT_OF_NAME, CONTEXT_OF_TERM = 0.7, 0.3
"""How much the sentence counts beside the words, in the comparison with a description. A name's words say little."""
CONTEXT_IN_MEANS = 1.2
HEAD_START = 0.05
"""Of the user's types, against the best of many everyday kinds."""
DESCRIPTION_WEIGHT = 0.7
"""Of the first comparison, beside that with the means."""
NEAREST_KINDS = 12
"""A type must beat the mean of this many kinds. The nearest alone is often just the phrase's subject: bleeding is
nearest to "a blood"."""
LEAD_OF_NAME, LEAD_OF_TERM = 0.16, 0.06
"""By how much it must beat them."""
DOUBT_OF_ADJECTIVE, DOUBT_OF_MODIFIER = 0.08, 0.04
ROUNDS = 2
MEMBERSHIP_SHARPNESS, SHARPNESS = 60, 25
REPEAT_DISCOUNT = 0.7
SHRINKAGE = 1.0
NEGATIVE_WEIGHT = 0.5
PREFERENCE = 0.3
"""For a name and for a whole noun phrase, over what overlaps it."""


class Type(NamedTuple):
    description: str
    examples: Collection[str]
    negative_examples: Collection[str]


class Label(NamedTuple):
    run: Run
    chances: Floats
    """Of each type, and last of none."""

    @property
    def is_typed(self) -> bool:
        return bool(self.chances[-1] < 0.5)

    @property
    def type(self) -> int:
        return int(self.chances[:-1].argmax())


def label(
    documents: Sequence[Sequence[Units]], types: Sequence[Type], encode: Callable[[Sequence[str]], Floats]
) -> list[list[Label]]:
    """For each sentence in turn: its mentions, and its other names. No two overlap."""
    sentences = [units for document in documents for units in document]
    found = [list(candidates(units)) for units in sentences]
    placed = [(units, each) for units, own in zip(sentences, found, strict=True) for each in own]
    if not placed:
        return [[] for _ in sentences]
    texts = [units.text(each.run) for units, each in placed]
    contexts = np.array([units.states[slice(*each.run)].mean(axis=0) for units, each in placed])
    chances = _chances(texts, contexts, [each for _, each in placed], types, encode)
    rows = np.split(chances[_long_forms(documents, found)], np.cumsum(list(map(len, found)))[:-1])
    return list(map(_chosen, found, rows))


def _chances(
    texts: Sequence[str],
    contexts: Floats,
    found: Sequence[Candidate],
    types: Sequence[Type],
    encode: Callable[[Sequence[str]], Floats],
) -> Floats:
    own, words = len(types), encode(texts)
    described, kinds = encode([each.description for each in types]), encode(_other_kinds())
    kinds = kinds[(kinds @ described.T).max(axis=1) < SAME_KIND]
    described = np.array(
        [_meaning(each.description, whole, encode) for each, whole in zip(types, described, strict=True)]
    )
    is_name = np.array([each.is_name for each in found])
    share = np.where(is_name, CONTEXT_OF_NAME, CONTEXT_OF_TERM).astype(np.float32)[:, None]
    first = (share * fine_types(contexts) + (1 - share) * words) @ np.vstack([described, kinds]).T
    first[:, :own] += HEAD_START

    keys, phrase, counts = np.unique(list(map(term_key, texts)), return_inverse=True, return_counts=True)
    numbers = {key: number for number, key in enumerate(keys.tolist())}
    centre = words.mean(axis=0)
    points = unit_length(
        np.hstack([unit_length(words - centre), CONTEXT_IN_MEANS * unit_length(contexts - contexts.mean(axis=0))])
    )
    by_phrase = _means(points, phrase)

    def direction(names: Collection[str]) -> Floats:
        """A name that the sample lacks has its words, and no context."""
        alone = np.pad(unit_length(encode(list(names)) - centre), ((0, 0), (0, contexts.shape[1])))
        seen = (numbers.get(term_key(name)) for name in names)
        each = [lone if number is None else by_phrase[number] for number, lone in zip(seen, alone, strict=True)]
        return unit_length(sum(each, np.zeros_like(points[0])))

    seeds = np.array([direction(t.examples) - NEGATIVE_WEIGHT * direction(t.negative_examples) for t in types])
    doubts = [[DOUBT_OF_ADJECTIVE * each.is_adjective + DOUBT_OF_MODIFIER * each.is_modifier] for each in found]
    told = _told(numbers, types)[phrase] - np.array(doubts, np.float32)
    weights = (counts[phrase, None] ** -REPEAT_DISCOUNT).astype(np.float32)
    to_seeds = points @ seeds.T
    to_own_phrase = np.einsum("ij,ij->i", points, by_phrase[phrase])[:, None]
    scores = first
    for _ in range(ROUNDS):
        lifted = scores + np.pad(told, ((0, 0), (0, len(kinds))))
        members = softmax(MEMBERSHIP_SHARPNESS * lifted, axis=1) * weights
        sums = members.T @ points
        # A phrase is no evidence for itself, and a group of few members says little.
        products = points @ sums.T - (_means(members, phrase) * counts[:, None])[phrase] * to_own_phrase
        likeness = products / (np.linalg.norm(sums, axis=1) + SHRINKAGE)
        together = unit_length(sums[:own]) + seeds
        likeness[:, :own] = (likeness[:, :own] + to_seeds) / np.linalg.norm(together, axis=1).clip(1)
        scores = (DESCRIPTION_WEIGHT * first + likeness) / (1 + DESCRIPTION_WEIGHT**2) ** 0.5
    scores = np.column_stack([scores[:, :own] + told, np.sort(scores[:, own:])[:, -NEAREST_KINDS:].mean(axis=1)])
    scores = (scores + _means(scores, phrase)[phrase]) / 2
    scores[:, own] += np.where(is_name, LEAD_OF_NAME, LEAD_OF_TERM)
    return np.asarray(softmax(SHARPNESS * scores, axis=1))


def _meaning(description: str, whole: Floats, encode: Callable[[Sequence[str]], Floats]) -> Floats:
    """A list of alternatives, read as one phrase, is far from all that they name. So each is read alone."""
    nouns = class_nouns(description)
    return unit_length(encode([f"a {noun}" for noun in nouns]).sum(axis=0)) if len(nouns) > 1 else whole


def _other_kinds() -> list[str]:
    text = files(__package__).joinpath("other_kinds.txt").read_text("utf-8")
    return [f"a {kind}" for kind in re.split(", |\n", text.strip())]


def _means(rows: Floats, groups: NDArray[np.intp]) -> Floats:
    sums = csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups))))) @ rows
    return np.asarray(sums / np.bincount(groups)[:, None], np.float32)


def _told(numbers: Mapping[str, int], types: Sequence[Type]) -> Floats:
    """For each phrase and type: enough to settle the matter, where the user has said which it is."""
    told = np.zeros((len(numbers), len(types)), np.float32)
    for column, each in enumerate(types):
        for names, lift in ((class_nouns(each.description), -2), (each.examples, 1), (each.negative_examples, -2)):
            told[[numbers[key] for key in map(term_key, names) if key in numbers], column] = lift
    return told


def class_nouns(description: str) -> list[str]:
    """What it calls the type itself. The word "drug" is no drug.

    >>> class_nouns("a drug, toxin or other chemical, such as lead"), class_nouns("tea or coffee")
    (['drug', 'toxin', 'chemical'], [])
    >>> class_nouns("a disease of the heart or lungs")
    ['disease of the heart or lungs']
    """
    found = re.match(r"(?i)an?y? (.+?)(?:,? (?:such as|like|including|e\.g)\b|[(:;]|$)", description)
    if not found:
        return []
    nouns = [noun.strip() for noun in re.split(r",? or (?:other |an? )?|,", found[1]) if noun.strip()]
    is_list = all(FUNCTION_WORDS.isdisjoint(noun.split()) for noun in nouns[:-1])
    return nouns if is_list else [found[1]]


def _long_forms(documents: Sequence[Sequence[Units]], found: Sequence[Sequence[Candidate]]) -> list[int]:
    """For each candidate, the one that it is judged by: itself or, for an acronym, what its document spells out."""
    sources: list[int] = []
    remaining = iter(found)
    for document in documents:
        texts: list[str] = []
        defined: dict[str, int] = {}
        for units, own in zip(document, remaining, strict=False):
            longest_to = {each.run[1]: at for at, each in enumerate(own, len(sources) + len(texts))}
            defined |= {units.texts[at]: longest_to[at - 1] for at in units.defined_acronyms() if at - 1 in longest_to}
            texts += [units.text(each.run) for each in own]
        sources += [defined.get(text, at) for at, text in enumerate(texts, len(sources))]
    return sources


def _chosen(found: Sequence[Candidate], chances: Floats) -> list[Label]:
    labels = [(Label(each.run, own), each) for each, own in zip(found, chances, strict=True)]
    labels.sort(key=lambda p: (not p[0].is_typed, p[0].chances[-1] - PREFERENCE * (p[1].is_name + p[1].is_whole)))
    taken: set[int] = set()
    chosen = []
    for each, candidate in labels:
        if (each.is_typed or candidate.is_name) and taken.isdisjoint(range(*each.run)):
            taken.update(range(*each.run))
            chosen.append(each)
    return sorted(chosen, key=lambda each: each.run)
