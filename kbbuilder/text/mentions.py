"""A sentence's mentions. Each kind takes the tokens that the kinds before it left free."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kbbuilder.english.concepts import with_concepts
from kbbuilder.english.date_grammar import bare_dates, dates
from kbbuilder.english.lexicon import MAX_NAME_CHARS, NUMBERS
from kbbuilder.english.name_lexicon import GUESSES, KINDS, LEGAL_FORMS, ORG, PARTIES
from kbbuilder.english.roles import roles
from kbbuilder.records import CONCEPT, DATE, KIND, ROLE, UNKNOWN, MentionKind
from kbbuilder.records.tokens import Span, Tokens
from kbbuilder.starter.passage import Proposal
from kbbuilder.text.lines import headers

_PRONOUNS = dict.fromkeys(("he", "him", "his", "she", "her", "i", "me", "my"), "PERSON") | dict.fromkeys(
    ("it", "its", "they", "them", "their", "we", "us", "our"), UNKNOWN
)
_KINDS: dict[str, MentionKind] = {DATE: "date", ROLE: "role", CONCEPT: "concept", KIND: "class"}
_FINER_THAN_MISC = ("LAW", "LANGUAGE")
"""Types that spaCy has and the starter lacks."""
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "poss")
_ADDRESS = re.compile(r"https?:|www\.|\w@\w")


def find_mentions(
    tokens: Tokens,
    given: Sequence[Span],
    proposals: Sequence[Proposal] | None,
    *,
    find_names: bool,
    find_concepts: bool,
) -> list[Span]:
    """All the mentions, in reading order. `proposals` are the starter's, or None for text that it cannot read."""
    names = [span for span in _names(tokens, proposals) if _is_plausible(tokens, span)]
    names = [*_branches(tokens, names), *names]
    free = [True] * len(tokens)
    spans = _claim(free, (_typed(tokens, span, names) for span in given))
    if find_names:
        own = (chunk for chunk in tokens.chunks if chunk.type not in GUESSES)
        learned = (chunk for chunk in (*tokens.learned, *own) if chunk.type not in NUMBERS)
        spans += _claim(free, (_typed(tokens, Span(*chunk), names) for chunk in learned))
    spans += _claim(free, _parties(tokens, names)) if find_names and proposals is not None else []
    unclaimed = free.copy()
    found = _claim(free, names) if find_names else []
    others = _claim(free, dates(tokens)) + _claim(free, bare_dates(tokens)) + _claim(free, pronouns(tokens))
    others += _claim(free, (Span(*each[:2], ROLE, "role") for each in proposals or () if each.form == "role"))
    beside_roles = free.copy()
    others += _claim(free, roles(tokens, free))
    if find_concepts:
        _claim(unclaimed, others)
        found = with_concepts(tokens, found, unclaimed)
        _claim(beside_roles, (span for span in found if span.kind == "concept"))
    if find_names:
        nouns = _claim(beside_roles, [*_nouns(tokens, proposals or ()), *_opening_description(tokens)])
        classes = {span[:2] for span in nouns if span.type == KIND}  # An arc is known by its two spans.
        others = [span for span in others if span[:2] not in classes] + nouns
    in_headers = {at for header in headers(tokens.text) for at in range(*tokens.covering(*header))}
    return sorted(span for span in spans + found + others if span.kind == "name" or span.first not in in_headers)


def _claim(free: list[bool], spans: Iterable[Span]) -> list[Span]:
    claimed = []
    for span in spans:
        if span.first < span.stop and all(free[span.first : span.stop]):
            free[span.first : span.stop] = [False] * (span.stop - span.first)
            claimed.append(span)
    return claimed


def _names(tokens: Tokens, proposals: Sequence[Proposal] | None) -> Iterator[Span]:
    if proposals is None:
        yield from (Span(*chunk) for chunk in tokens.chunks if chunk.type not in NUMBERS)
        return
    finer = {chunk[:2]: chunk.type for chunk in tokens.chunks if chunk.type in _FINER_THAN_MISC}
    for each in proposals:
        if each.form == "adjective":
            yield Span(*each[:2], "NORP")
        elif each.form == "name":
            yield Span(*each[:2], finer.get(each[:2], UNKNOWN) if each.type == UNKNOWN else each.type)


def _branches(tokens: Tokens, names: Sequence[Span]) -> Iterator[Span]:
    """A subsidiary's name runs on over its region to its legal form: Tarn (Europe) Ltd."""
    for name in names:
        if name.type == ORG and tokens.key(name.stop) == "(" and ")" in tokens.keys[name.stop : name.stop + 4]:
            after = tokens.keys.index(")", name.stop) + 1
            if tokens.is_capital(name.stop + 1) and tokens.key(after).replace(".", "") in LEGAL_FORMS:
                yield name._replace(stop=max([after + 1, *(each.stop for each in names if each.first == after)]))


def _is_plausible(tokens: Tokens, name: Span) -> bool:
    text = tokens.phrase(name.first, name.stop)
    return len(text) <= MAX_NAME_CHARS and any(map(str.isalnum, text)) and not _ADDRESS.search(text)


def _parties(tokens: Tokens, names: Sequence[Span]) -> Iterator[Span]:
    """Contracts and filings refer to a party by a noun with a capital: "the Buyer", "the Company"."""
    for at, key in enumerate(tokens.keys):
        if key in PARTIES and tokens.is_capital(at) and not tokens.is_capital(at + 1) and tokens.key(at + 1) != "of":
            first = at - (tokens.key(at - 1) == "the")
            stands_alone = first < at or (tokens.deps[at] in _ARGUMENTS and not tokens.is_capital(at - 1))
            if stands_alone and not any(
                name.first < first < name.stop or name.first <= at < name.stop - 1 for name in names
            ):
                yield Span(first, at + 1, UNKNOWN, "description")


def _nouns(tokens: Tokens, proposals: Sequence[Proposal]) -> Iterator[Span]:
    """Class nouns and descriptions. Either may hold a role, as "the publisher" does."""
    for first, stop, form, *_ in proposals:
        if form in ("kind", "reference") and any(map(str.isalpha, tokens.phrase(first, stop))):
            yield Span(first, stop, KIND, "class") if form == "kind" else Span(first, stop, UNKNOWN, "description")


def _opening_description(tokens: Tokens) -> Iterator[Span]:
    """In "The company is ...", the starter may see no reference, since it is not shown the document's title."""
    if tokens.key(0) == "the" and tokens.key(1) in KINDS and tokens.heads[1] in (2, 3) and "subj" in tokens.deps[1]:
        yield Span(0, 2, UNKNOWN, "description")


def pronouns(tokens: Tokens) -> Iterator[Span]:
    for index, tag in enumerate(tokens.tags):
        if tag.startswith("PRP") and tokens.keys[index] in _PRONOUNS and tokens.words[index] not in ("US", "IT", "i"):
            yield Span(index, index + 1, _PRONOUNS[tokens.keys[index]], "pronoun")


def _typed(tokens: Tokens, span: Span, names: Sequence[Span]) -> Span:
    """Complete a given mention: its kind and, if it has none, the type that the models suggest."""
    first, stop = span.first, span.stop
    root = tokens.root(first, stop)
    if stop - first == 1 and tokens.tags[first].startswith("PRP"):
        return Span(first, stop, span.type or _PRONOUNS.get(tokens.keys[first], UNKNOWN), "pronoun")
    kind = span.type
    if not kind:
        found = [
            *(date for date in (*dates(tokens), *bare_dates(tokens)) if date.stop - date.first >= stop - first - 1),
            *(Span(*chunk) for chunk in tokens.learned),
            *names,
            *(Span(*chunk) for chunk in tokens.chunks if chunk.type not in NUMBERS),
        ]
        proper = tokens.tags[root].startswith("NNP") or (root > 0 and tokens.is_capital(root))
        kind = next((each.type for each in found if each.first <= root < each.stop), UNKNOWN if proper else CONCEPT)
    return Span(first, stop, kind, _KINDS.get(kind, "name"))
