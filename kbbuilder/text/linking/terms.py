"""Entities for mentions that are not names or dates: roles and concepts."""

from collections.abc import Iterator, Sequence

from kbbuilder.english.spelling import abbreviates, initials_of, is_acronym, singular, tidy, words_of
from kbbuilder.records import CONCEPT, Entity, entity_id
from kbbuilder.text.linking.discourse import Line, Spot
from kbbuilder.text.linking.keys import term_key

_GENERIC = frozenset(
    """algorithm analysis approach article author case contribution data experiment framework idea issue method
    methodology model one paper problem procedure process result scheme solution strategy study system task technique
    tool way work""".split()  # noqa: SIM905
)
_EMPTY = frozenset(
    """a an the our this that these those their its such some several many both each other two three new novel proposed
    present presented previous prior existing current recent same different various simple first second""".split()  # noqa: SIM905
)


def term_entities(lines: Sequence[Line]) -> Iterator[tuple[Spot, Entity]]:
    """A role or a class noun is one entity for its lower-case singular."""
    for spot in (spot for line in lines for spot in line.spots if spot.mention.kind in ("role", "class")):
        text = tidy(spot.mention.text)
        *rest, last = [word if is_acronym(word) else word.lower() for word in text.split()] or [text]
        name = " ".join([*rest, last.removesuffix("s") if is_acronym(last) else singular(last)])
        yield spot, Entity(entity_id(term_key(text), spot.mention.type), name, spot.mention.type)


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
