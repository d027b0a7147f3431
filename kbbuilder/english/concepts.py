"""Concepts: noun phrases, without the words that point, count or praise."""

from collections.abc import Iterator

from kbbuilder.english.lexicon import INSTITUTIONS, LEGAL_FORMS, MAX_NAME_CHARS
from kbbuilder.english.well_known import look_up
from kbbuilder.records import CONCEPT, UNKNOWN
from kbbuilder.records.tokens import Span, Tokens
from kbbuilder.records.wording import word_set

MAX_CONCEPT_TOKENS = 12

EMPTY_MODIFIERS = word_set(
    """new novel proposed presented existing previous prior recent current present several various many much few other
    such same different certain particular specific own first second third last next latter former following above good
    better best simple effective efficient important main major key significant useful promising powerful popular
    typical traditional conventional standard additional further more most less only whole entire given resulting
    corresponding underlying so called possible available single original overall"""
)
_NEVER = word_set(
    """work study section chapter author way order term fact number lot kind sort variety range set part use respect
    addition example case basis means purpose aim goal need time year day people thing something nothing anything one
    other et al e.g i.e etc series amount contrast spite account ability possibility percent % performance context
    development type sense point question effect concept novel challenge focus introduction practice overview presence
    topic idea literature nature situation lack consequence evidence relationship advance subset detail world research
    project class condition comparison level observation description efficiency integration combination user
    capability difficulty motivation potential instance step present strength weakness characteristic"""
)
"""Nouns that name nothing when they stand alone."""
_OF_THE_WRITING = word_set(
    """paper article result experiment conclusion contribution advantage effectiveness usefulness importance
    superiority improvement finding"""
)
"""Nouns that an adjective does not make a concept: "experimental results", unlike "search results"."""
_TERM_HEADS = word_set(
    """model theory search system corpus algorithm method network machine field grammar analysis process tree filter
    transform language framework logic problem task parser engine"""
)
_ORGANISATIONS = (INSTITUTIONS | LEGAL_FORMS) - {"network", "systems", "service", "services"}
_DEEDS = word_set("say announce buy acquire own sell hire employ found fund develop build release publish launch make")
_PRESENTS = word_set("present propose introduce describe use apply implement evaluate")
_MODIFIER_TAGS = word_set("NN NNS NNP NNPS JJ JJR JJS FW AFX")
_MODIFIER_DEPS = word_set("compound amod nmod")


def with_concepts(tokens: Tokens, names: list[Span], free: list[bool]) -> list[Span]:
    """Names and concepts together. A phrase that ends in a name is that name, unless it reads as a term."""
    owners = {index: name for name in names for index in range(name.first, name.stop)}
    kept, displaced = [], set()
    for phrase in _phrases(tokens, free, owners):
        head = owners.get(phrase.stop - 1)
        if head is None or _is_term(tokens, head):
            kept.append(phrase)
            inside = {owners[index] for index in range(phrase.first, phrase.stop) if index in owners}
            displaced |= {name for name in inside if name.type == "NORP" or _is_term(tokens, name)}
    return kept + [name for name in names if name not in displaced]


def _is_term(tokens: Tokens, name: Span) -> bool:
    """Whether a name is that of a method or the like ("Hidden Markov Model", "HMM"), which taggers type at random."""
    text, keys = tokens.phrase(name.first, name.stop), tokens.keys[name.first : name.stop]
    before, after = tokens.key(name.first - 1), tokens.key(name.stop)
    if text.islower() or name.type == "LANGUAGE":
        return True
    if not _ORGANISATIONS.isdisjoint(keys) or look_up(text) or after == "et" or before == "at":
        return False
    if before == "(" and not _ORGANISATIONS.isdisjoint(tokens.keys[max(0, name.first - 6) : name.first]):
        return False
    root = tokens.root(name.first, name.stop)
    verb = tokens.lemmas[tokens.heads[root]]
    if tokens.deps[root] == "nsubj" and verb in _DEEDS:
        return False
    coined = any(map(str.isdigit, text)) or sum(map(str.isupper, tokens.words[name.stop - 1])) > 1
    defined = after == "(" and tokens.word(name.stop + 1)[:2].isupper()
    presented = before in ("a", "an", "called", "named", "dubbed") or (
        tokens.deps[root] == "dobj" and verb in _PRESENTS
    )
    if name.type == "PERSON" and len(keys) > 1:
        return defined or keys[-1] in _TERM_HEADS
    abstract = len(keys) > 1 and (
        keys[-1].removesuffix("s") in _TERM_HEADS or keys[-1].endswith(("tion", "ing", "ics"))
    )
    return name.type == UNKNOWN or coined or defined or presented or abstract


def _phrases(tokens: Tokens, free: list[bool], owners: dict[int, Span]) -> Iterator[Span]:
    """The noun phrases among the `free` tokens, last first. None takes only part of a name."""
    limit = len(tokens)
    for index in range(len(tokens) - 1, -1, -1):
        if index >= limit or not free[index] or not (index in owners or _is_head(tokens, index)):
            continue
        first = _start(tokens, owners[index].first if index in owners else index, free)
        limit = first = owners[first].first if first in owners else first
        while first < index and first not in owners and tokens.keys[first] in EMPTY_MODIFIERS:
            if tokens.joins(first + 1):
                break
            first += 1
        text = tokens.phrase(first, index + 1)
        if 1 < len(text) <= MAX_NAME_CHARS and (index in owners or not _is_empty(tokens, first, index)):
            yield Span(first, index + 1, CONCEPT, "concept")


def _is_empty(tokens: Tokens, first: int, noun: int) -> bool:
    lemma = tokens.lemmas[noun]
    if lemma in _OF_THE_WRITING:
        return first == noun or not tokens.tags[noun - 1].startswith("NN")
    return first == noun and lemma in _NEVER


def _is_head(tokens: Tokens, index: int) -> bool:
    tag, dep = tokens.tags[index], tokens.deps[index]
    if not any(map(str.isalpha, tokens.words[index])) or tokens.joins(index + 1):
        return False
    if tag.startswith("NN") or (len(tokens.words[index]) > 2 and tokens.words[index].isupper()):
        return True
    if tag in ("VBG", "JJ", "FW") and dep in ("pobj", "dobj", "nsubj", "nsubjpass"):
        return tokens.keys[index] not in EMPTY_MODIFIERS
    # An activity with no object, as in "used for clustering", is a noun whatever its tag.
    closes = tokens.tag(index + 1) in (".", ",", "CC", "-RRB-", "")
    return tag == "VBG" and closes and tokens.tag(index - 1) in ("IN", "NN", "JJ", "HYPH", "CC", ",")


def _start(tokens: Tokens, noun: int, free: list[bool]) -> int:
    first = noun
    while first > 0 and noun - first < MAX_CONCEPT_TOKENS and free[first - 1]:
        before = first - 1
        tag, dep = tokens.tags[before], tokens.deps[before]
        if tokens.joins(before) and free[before - 1]:
            first -= 2
        elif (tokens.joins(before - 1) and tag in _MODIFIER_TAGS) or (
            tokens.words[before][0].isalnum()
            and (
                (tag in _MODIFIER_TAGS and (dep in _MODIFIER_DEPS or tokens.heads[before] > before))
                or (tag.startswith("VB") and dep in _MODIFIER_DEPS)
            )
        ):
            first -= 1
        else:
            break
    return first
