"""Concepts: noun phrases, without the words that point, count or praise."""

from collections.abc import Iterator

from kbbuilder.records import CONCEPT
from kbbuilder.text.lexicon import word_set
from kbbuilder.text.tokens import Span, Tokens

MAX_CONCEPT_TOKENS = 12

_EMPTY_MODIFIERS = word_set(
    """new novel proposed presented existing previous prior recent current present several various many much few other
    such same different certain particular specific own first second third last next latter former following above good
    better best simple effective efficient important main major key significant useful promising powerful popular
    typical traditional conventional standard additional further more most less only whole entire given resulting
    corresponding underlying so called possible available single original overall"""
)
_NEVER = word_set(
    """paper article work study section chapter author way order term fact number lot kind sort variety range set part
    use respect addition example case basis means purpose aim goal need advantage contribution result conclusion
    experiment time year day people thing something nothing anything one other et al e.g i.e etc series amount
    contrast spite account effectiveness importance ability possibility usefulness improvement percent %"""
)
"""Nouns that name nothing when they stand alone."""
_MODIFIER_TAGS = word_set("NN NNS NNP NNPS JJ JJR JJS FW AFX")
_MODIFIER_DEPS = word_set("compound amod nmod")


def concepts(tokens: Tokens, free: list[bool]) -> Iterator[Span]:
    """The noun phrases among the `free` tokens, last first."""
    limit = len(tokens)
    for index in range(len(tokens) - 1, -1, -1):
        if index >= limit or not free[index] or not _is_head(tokens, index):
            continue
        limit = first = _start(tokens, index, free)
        while first < index and tokens.keys[first] in _EMPTY_MODIFIERS and not tokens.joins(first + 1):
            first += 1
        alone = tokens.lemmas[index] if first == index else ""
        if alone not in _NEVER and len(tokens.phrase(first, index + 1)) > 1:
            yield Span(first, index + 1, CONCEPT, "concept")


def _is_head(tokens: Tokens, index: int) -> bool:
    tag, dep = tokens.tags[index], tokens.deps[index]
    if not any(map(str.isalpha, tokens.words[index])) or tokens.joins(index + 1):
        return False
    if tag.startswith("NN"):
        return True
    if tag in ("VBG", "JJ", "FW") and dep in ("pobj", "dobj", "nsubj", "nsubjpass"):
        return tokens.keys[index] not in _EMPTY_MODIFIERS
    return False


def _start(tokens: Tokens, noun: int, free: list[bool]) -> int:
    first = noun
    while first > 0 and noun - first < MAX_CONCEPT_TOKENS and free[first - 1]:
        before = first - 1
        tag, dep = tokens.tags[before], tokens.deps[before]
        if tokens.joins(before) and free[before - 1]:
            first -= 2
        elif tokens.words[before][0].isalnum() and (
            (tag in _MODIFIER_TAGS and (dep in _MODIFIER_DEPS or tokens.heads[before] > before))
            or (tag.startswith("VB") and dep in _MODIFIER_DEPS)
        ):
            first -= 1
        else:
            break
    return first
