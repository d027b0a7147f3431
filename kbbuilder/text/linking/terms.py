"""Entities for mentions that are not names: dates, roles and concepts."""

from collections.abc import Iterator, Sequence

from kbbuilder.records import CONCEPT, DATE, ROLE, Entity, entity_id
from kbbuilder.text.linking.dates import Tense, absolute_date, date_name, relative_date
from kbbuilder.text.linking.discourse import Line, Spot
from kbbuilder.text.linking.keys import term_key
from kbbuilder.text.linking.spelling import abbreviates, initials_of, is_acronym, singular, tidy, words_of

_GENERIC = frozenset(
    """algorithm analysis approach article author case contribution data experiment framework idea issue method
    methodology model one paper problem procedure process result scheme solution strategy study system task technique
    tool way work""".split()  # noqa: SIM905
)
_EMPTY = frozenset(
    """a an the our this that these those their its such some several many both each other two three new novel proposed
    present presented previous prior existing current recent same different various simple first second""".split()  # noqa: SIM905
)
_YEAR_STEPS = {"that": 0, "same": 0, "following": 1, "next": 1, "previous": -1}
_FORWARD = frozenset({"schedule", "expect", "plan", "due", "set", "slate", "postpone"})


def date_entities(lines: Sequence[Line], anchor: str | None) -> Iterator[tuple[Spot, Entity]]:
    """`anchor` is the document's date. It does not date "4 March" just after a sentence about another year."""
    year, year_line = "", -2
    for line in lines:
        spots = [(spot, absolute_date(spot.mention.text)) for spot in line.spots if spot.mention.kind == "date"]
        for spot, value in spots:
            if value:
                year, year_line = value[:4], line.number
            elif (step := _years_on(spot)) is not None:
                if line.number - year_line <= 1 and (value := absolute_date(str(int(year) + step))):
                    year, year_line = value, line.number
            elif anchor:
                text = spot.mention.text
                if spot.before in ("last", "next"):
                    text = f"{spot.before} {text}"
                elsewhen = line.number - year_line <= 1 and year != anchor[:4] and not _is_deictic(text)
                if not elsewhen and spot.before not in ("every", "each", "that", "following", "previous"):
                    value = relative_date(text, anchor, _tense(spot))
            if value:
                yield spot, Entity(entity_id(value, DATE), date_name(value), DATE, value=value)


def role_entities(lines: Sequence[Line]) -> Iterator[tuple[Spot, Entity]]:
    for spot in (spot for line in lines for spot in line.spots if spot.mention.kind == "role"):
        text = tidy(spot.mention.text)
        *rest, last = [word if is_acronym(word) else word.lower() for word in text.split()] or [text]
        name = " ".join([*rest, last.removesuffix("s") if is_acronym(last) else singular(last)])
        yield spot, Entity(entity_id(term_key(text), ROLE), name, ROLE)


def concept_entities(lines: Sequence[Line]) -> Iterator[tuple[Spot, Entity]]:
    spots = [spot for line in lines for spot in line.spots if spot.mention.kind == "concept"]
    specific = [spot for spot in spots if not _is_generic(spot.mention.text)]
    long_forms = _long_forms(specific)
    keys = {spot: long_forms.get(key := term_key(spot.mention.text), key) for spot in specific}
    forms: dict[str, set[str]] = {}
    for spot, key in keys.items():
        forms.setdefault(key, set()).add(tidy(spot.mention.text))
    entities = {}
    for key, spellings in forms.items():
        name = min(spellings, key=lambda form: (term_key(form) != key, len(form), sum(map(str.isupper, form)), form))
        entities[key] = Entity(entity_id(key, CONCEPT), name, CONCEPT, tuple(sorted(spellings - {name})[:20]))
    yield from ((spot, entities[key]) for spot, key in keys.items())
    roots = {(spot.line, spot.mention.root): key for spot, key in keys.items()}
    for spot in spots:
        if spot not in keys:
            named = (roots.get((spot.line, token)) for token in _in_apposition(spot))
            if found := next(filter(None, named), None):
                yield spot, entities[found]


def _years_on(spot: Spot) -> int | None:
    """How many years after the last one stated: 0 for "that year", 1 for "the following year"."""
    *rest, last = words_of(spot.mention.text)
    is_anaphoric = spot.mention.text.lower().startswith(("the ", "that "))
    return _YEAR_STEPS.get(" ".join(rest)) if last == "year" and is_anaphoric else None


def _is_deictic(text: str) -> bool:
    words = words_of(text)
    return words[-1].endswith("day") or not {"last", "this", "next", "ago", "tonight", "tomorrow"}.isdisjoint(words)


def _tense(spot: Spot) -> Tense:
    line = spot.line
    tags, lemmas = line.sentence.tags, line.sentence.lemmas
    if spot.before == "since":
        return "past"
    ancestors = list(line.ancestors(spot.mention.root))
    for token in ancestors:
        helpers = line.dependents(token, "aux", "auxpass")
        words = {line.word(helper) for helper in helpers}
        if words & {"will", "'ll", "’ll", "shall", "would"}:
            return "future"
        if lemmas[token] in _FORWARD and (
            spot.before in ("for", "until") or token != ancestors[min(1, len(ancestors) - 1)]
        ):
            return None if words & {"was", "were", "had"} and spot.before == "for" else "future"
        if tags[token] == "VBD" or words & {"was", "were", "had", "did", "has", "have"}:
            return "past"
        if tags[token] in ("VBZ", "VBP") or words & {"is", "are"}:
            return "future" if token != ancestors[0] and tags[ancestors[0]] == "VB" else None
    return "past" if any(tags[token] == "VBN" for token in ancestors) else None


def _is_generic(text: str) -> bool:
    """Whether a phrase such as "our method" says nothing of which is meant."""
    words = [word for word in words_of(text) if word not in _EMPTY]
    return not words or (len(words) == 1 and singular(words[0]) in _GENERIC)


def _in_apposition(spot: Spot) -> list[int]:
    line, root = spot.line, spot.mention.root
    tokens = line.dependents(root, "appos")
    for verb in line.dependents(root, "acl"):
        if line.word(verb) in ("called", "named", "dubbed", "termed"):
            tokens += line.dependents(verb, "oprd", "dobj")
    return [*tokens, line.sentence.heads[root]] if spot.dep == "appos" else tokens


def _long_forms(spots: Sequence[Spot]) -> dict[str, str]:
    """Maps an acronym's key to that of the phrase before its bracket, or of the one with its initials."""
    by_initials: dict[str, set[str]] = {}
    for spot in spots:
        key = term_key(spot.mention.text)
        for letters in initials_of(tuple(key.split())):
            by_initials.setdefault(letters, set()).add(key)
    ends = {(spot.line, spot.mention.stop): spot for spot in spots}
    defined, guessed = {}, {}
    for spot in spots:
        if is_acronym(spot.mention.text):
            short = term_key(spot.mention.text)
            before = ends.get((spot.line, spot.mention.first - 1)) if spot.before == "(" else None
            if before and abbreviates(short.replace(" ", ""), words_of(before.mention.text)):
                defined[short] = term_key(before.mention.text)
            elif len(short) > 2 and len(by_initials.get(short, ())) == 1:
                (guessed[short],) = by_initials[short]
    return guessed | defined
