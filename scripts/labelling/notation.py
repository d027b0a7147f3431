"""Reads a passage's labels, as labels/GUIDE.md writes them, into offsets; and writes them back for correction."""

import re
from collections.abc import Iterable, Iterator, Mapping

from bench.datasets.implications import SYMMETRIC
from bench.datasets.model_labelled import QUALIFIERS, STATUSES, Entity, Fact, Passage, Span

from labelling.schema import ARGUMENTS, QUOTED, TYPES

_ENTITY = re.compile(r"(\S+) ([A-Z_]+) ([^:]+): ?(.*)")
_FACT = re.compile(r'(\S+) (\w+) ("[^"]+"|\S+)(?: ([a-z]+))?((?: \w+="[^"]+")*)')
_FORM = re.compile(r"(~?)(?:(\d+(?:,\d+)*):(?=\D|\d{3}))?(~?)(.+?)(?:#(\d+))?")


class NotationError(ValueError):
    pass


def occurrences(passage: Passage, words: str, sentence: int, flags: int = 0) -> list[Span]:
    """Where these whole words stand in a sentence, whatever the spaces between them."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    pattern = r"(?<!\w)" * words[0].isalnum() + pattern + r"(?!\w)" * words[-1].isalnum()
    return [match.span() for match in re.compile(pattern, flags).finditer(passage.text, *passage.sentences[sentence])]


def read_labels(passage: Passage, lines: Iterable[str]) -> list[str]:
    """Fills in the passage's entities and facts. Returns what is wrong with the lines."""
    passage.entities, passage.facts = [], []
    lines, keys, forms, problems = list(lines), {}, [], []
    facts = [line for line in lines if re.match(r"\d+(\+\d+)* ", line)]
    for line in (line for line in lines if line not in facts):
        match = _ENTITY.fullmatch(line)
        if not match or match[2] not in TYPES or match[1] in keys:
            problems.append(f"{line}: not `key TYPE fine type: names ; references` with a new key and a known type")
            continue
        keys[match[1]] = len(passage.entities)
        passage.entities.append(entity := Entity(match[2], match[3].strip()))
        names, _, references = f" {match[4]}".partition(" ; ")
        for is_reference, listed in enumerate((names, references)):
            forms += [(is_reference, form.strip(), entity) for form in listed.split(" | ") if form.strip()]
    problems += _place(passage, forms)
    problems += [f"{key}: it has no name" for key, at in keys.items() if not _is_named(passage.entities[at])]
    for line in facts:
        numbers, _, rest = line.partition(" ")
        try:
            add_fact(passage, rest, keys, _sentences(passage, numbers.split("+")))
        except NotationError as error:
            problems.append(f"{line}: {error}")
    return problems


def _is_named(entity: Entity) -> bool:
    return bool(entity.names or entity.adjectives)


def _sentences(passage: Passage, numbers: Iterable[str]) -> list[int]:
    sentences = [int(number) - 1 for number in numbers]
    if not all(0 <= each < len(passage.sentences) for each in sentences):
        raise NotationError("there is no such sentence")
    return sentences


def _place(passage: Passage, forms: list[tuple[int, str, Entity]]) -> Iterator[str]:
    """Names take their words before references do, the longer first, and one with sentences before one without."""
    parsed = [(is_reference, _FORM.fullmatch(form), entity) for is_reference, form, entity in forms]
    taken: dict[int, tuple[Span, int]] = {}
    for is_reference, form, entity in sorted(parsed, key=lambda e: (e[0], -len(e[1][4]), not e[1][2], not e[1][5])):
        try:
            numbers = _sentences(passage, form[2].split(",")) if form[2] else range(len(passage.sentences))
        except NotationError as error:
            yield f"{form[0]}: {error}"
            continue
        if is_reference and not form[2]:
            yield f"{form[0]}: a reference needs its sentences, as in 3:{form[4]}"
            continue
        own = entity.references if is_reference else entity.adjectives if form[1] or form[3] else entity.names
        found = {each: occurrences(passage, form[4], each, re.IGNORECASE * is_reference) for each in numbers}
        if form[5]:
            found = {each: spans[int(form[5]) - 1 : int(form[5])] for each, spans in found.items()}
        if not (all if form[2] else any)(found.values()):
            yield f"{form[0]}: not found as whole words" + (" in each of those sentences" if form[2] else "")
        for span in (span for spans in found.values() for span in spans):
            holders = {taken[offset] for offset in range(*span) if offset in taken}
            if not holders or (is_reference and holders == {(span, is_reference)} and span not in own):
                own.append(span)
                own.sort()
                taken |= dict.fromkeys(range(*span), (span, is_reference))


def add_fact(passage: Passage, line: str, keys: Mapping[str, int], sentences: list[int]) -> None:
    match = _FACT.fullmatch(line)
    if not match or (match[4] or "asserted") not in STATUSES:
        raise NotationError('not `head relation tail status key="words"`')
    head, relation, tail, status, qualifiers = match.groups()
    if relation not in ARGUMENTS:
        raise NotationError(f"there is no relation {relation}")
    heads, tails = ARGUMENTS[relation]
    quoted = next(iter(tails.intersection(QUOTED)), None)
    if bool(quoted) != tail.startswith('"'):
        raise NotationError("the tail of this relation is " + ("quoted words" if quoted else "an entity's key"))
    for key in (head,) if quoted else (head, tail):
        if key not in keys:
            raise NotationError(f"there is no entity {key}")
        if not mentions_in(passage, keys[key], sentences):
            raise NotationError(f"{key} has no name or reference in that sentence")
    near = mentions_in(passage, keys[head], sentences)
    ends = keys[head], _quoted(passage, tail[1:-1], quoted, sentences, near) if quoted else keys[tail]
    types = [passage.entities[end].type for end in ends]
    readings = (types, types[::-1]) if relation in SYMMETRIC else (types,)
    if ends[0] == ends[1] or not any(one in heads and other in tails for one, other in readings):
        raise NotationError(f"{relation} joins {'/'.join(sorted(heads))} to another, {'/'.join(sorted(tails))}")
    given = dict(re.findall(r'(\w+)="([^"]+)"', qualifiers))
    if given.keys() - QUALIFIERS:
        raise NotationError(f"the qualifiers are {', '.join(QUALIFIERS)}")
    spans = {key: _nearest(passage, words, sentences, near) for key, words in given.items()}
    passage.facts.append(Fact(sentences, ends[0], relation, ends[1], status or "asserted", spans))


def mentions_in(passage: Passage, entity: int, sentences: Iterable[int]) -> list[Span]:
    bounds = [passage.sentences[each] for each in sentences]
    return [span for span in passage.entities[entity].mentions if any(a <= span[0] < b for a, b in bounds)]


def _nearest(passage: Passage, words: str, sentences: list[int], near: list[Span]) -> Span:
    """Of several occurrences, one outside any name, and then the closest to the fact's head."""
    found = [span for each in sentences for span in occurrences(passage, words, each)]
    if not found:
        raise NotationError(f'"{words}" is not in that sentence as whole words')
    names = [span for entity in passage.entities if entity.type not in QUOTED for span in entity.names]
    return min(
        found,
        key=lambda span: (
            any(start < span[1] and span[0] < end for start, end in names),
            min(max(span[0] - end, start - span[1]) for start, end in near),
        ),
    )


def _quoted(passage: Passage, words: str, type: str, sentences: list[int], near: list[Span]) -> int:
    entity = Entity(type, names=[_nearest(passage, words, sentences, near)])
    if entity not in passage.entities:
        passage.entities.append(entity)
    return passage.entities.index(entity)


def write_labels(passage: Passage) -> Iterator[str]:
    """Lines that `read_labels` turns into the same labels."""

    def words(span: Span) -> str:
        return " ".join(passage.text[slice(*span)].split())

    def form(span: Span, flags: int = 0) -> str:
        sentence = next(at for at, (_, end) in enumerate(passage.sentences) if span[0] < end)
        found = occurrences(passage, words(span), sentence, flags)
        return f"{sentence + 1}:{words(span)}" + (f"#{found.index(span) + 1}" if len(found) > 1 else "")

    def argument(at: int) -> str:
        return f'"{words(passage.entities[at].names[0])}"' if passage.entities[at].type in QUOTED else f"e{at}"

    for at, entity in enumerate(passage.entities):
        if entity.type not in QUOTED:
            names = " | ".join([*map(form, entity.names), *(f"~{form(span)}" for span in entity.adjectives)])
            references = " | ".join(form(span, re.IGNORECASE) for span in entity.references)
            yield f"e{at} {entity.type} {entity.fine_type}: {names}" + (f" ; {references}" if references else "")
    for fact in passage.facts:
        parts = ["+".join(str(each + 1) for each in fact.sentences), f"e{fact.head}", fact.relation]
        parts += [argument(fact.tail), *[fact.status] * (fact.status != "asserted")]
        yield " ".join([*parts, *(f'{key}="{words(span)}"' for key, span in fact.qualifiers.items())])
