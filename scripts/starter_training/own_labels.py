"""Examples from the project's model-labelled passages and written lines, which list every mention and fact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from bench.datasets.implications import SYMMETRIC, implied
from bench.datasets.model_labelled import Fact, Passage
from msgspec.structs import replace

from kbbuilder.starter.inputs import Candidate
from starter_training.examples import COLUMNS, MASKED, Example, Gold, Line, PairLabel, are_asked, parsed, targets

_FORMS = {"ROLE": "role", "KIND": "kind", "DATE": "date", "CONCEPT": "concept"}
_ALSO_TAUGHT = ("located_in", "works_for")
"""Where these follow from a capital, an address or a chief executive, users expect them as facts too."""
_TEACH_THEM = ("located_in", "capital_of", "has_ceo")
_PRECISE_PLACES = ("born_in", "died_in", "lives_in", "headquartered_in")
WIDER_PLACE = 0.3
"""The target for Norway in "born in Bergen, Norway": true, but the fact is about Bergen."""
IDLE_NOUN_STEPS = 4
"""A noun that is the class of nothing is paired only with mentions this near in the tree. The rest teach little."""


def examples(source: str, passages: Sequence[Passage]) -> Iterator[Example]:
    bounds = [(passage.sentences[0][0], passage.sentences[-1][1]) for passage in passages]
    texts = [passage.text[start:end] for passage, (start, end) in zip(passages, bounds, strict=True)]
    for passage, (origin, _), lines in zip(passages, bounds, parsed(texts), strict=True):
        for line in lines:
            line.offsets = [(origin + start, origin + end) for start, end in line.offsets]
            _add_mentions(line, passage)
            _add_pairs(line, passage)
        yield Example(source, lines, has_every_mention=True)


def _add_mentions(line: Line, passage: Passage) -> None:
    dates = []
    for number, entity in enumerate(passage.entities):
        forms = (_FORMS.get(entity.type, "name"), "adjective", "reference")
        for form, spans in zip(forms, (entity.names, entity.adjectives, entity.references), strict=True):
            for words in filter(None, map(line.covering, spans)):
                if form == "date":
                    dates.append((number, words))
                    continue
                candidate = line.candidate(*words, form)
                if candidate in line.mentions or not line.overlapping(*words) or form in ("kind", "role"):
                    entities = line.mentions.get(candidate, Gold()).entities | {number}
                    line.mentions[candidate] = Gold(entities, entity.type, entity.fine_type)
    line.add_dates()
    for number, words in dates:
        line.add_if_free([words], "date")
        for candidate in line.overlapping(*words):
            if candidate.form == "date":
                line.mentions[candidate] = Gold(line.mentions[candidate].entities | {number}, "DATE")
    line.add_pronouns_and_roles()
    line.mentions |= dict.fromkeys(_idle_nouns(line), Gold())


def _idle_nouns(line: Line) -> list[Candidate]:
    """Nouns that are the class of nothing. From them the pairs learn to tell a class noun, as the tagger does."""
    tags, deps = line.tokens.tags, line.tokens.deps
    taken = {at for each in line.mentions if each.form != "role" for at in range(each.first, each.stop)}
    nouns = {at for at, tag in enumerate(tags) if tag in ("NN", "NNS")} - taken
    found = []
    for last in sorted(noun for noun in nouns if not (deps[noun] == "compound" and noun + 1 in nouns)):
        first = last
        while first - 1 in nouns and deps[first - 1] == "compound":
            first -= 1
        # Some take their adjective, as labelled class nouns do, so that it gives nothing away.
        first -= first > 0 and deps[first - 1] == "amod" and first - 1 not in taken and last % 4 == 0
        found.append(line.candidate(first, last + 1, "kind"))
    return found


def _add_pairs(line: Line, passage: Passage) -> None:
    start, end = line.offsets[0][0], line.offsets[-1][1]
    here = {at for at, (first, last) in enumerate(passage.sentences) if first < end and start < last}
    facts = [fact for fact in passage.facts if here.intersection(fact.sentences)]
    mentions: dict[int, list[Candidate]] = defaultdict(list)
    for candidate, gold in line.mentions.items():
        for entity in gold.entities:
            mentions[entity].append(candidate)
    for (head, one), (tail, other) in permutations(line.mentions.items(), 2):
        is_unnamed = any(each.form == "reference" and not line.mentions[each].entities for each in (head, tail))
        is_easy = tail.form == "kind" and not other.entities and line.distance((head, tail))[0] > IDLE_NOUN_STEPS
        if are_asked(head, tail) and not (is_unnamed or is_easy or one.entities & other.entities):
            line.pairs[head, tail] = PairLabel(targets())

    def pairs_of(head: int, tail: int) -> list[tuple[Candidate, Candidate]]:
        return [pair for pair in product(mentions[head], mentions[tail]) if pair in line.pairs]

    for head, relation, tail in implied((fact.head, fact.relation, fact.tail) for fact in facts):
        for pair in pairs_of(head, tail) if relation in COLUMNS else ():
            line.pairs[pair].relations[COLUMNS[relation]] = WIDER_PLACE if relation in _PRECISE_PLACES else MASKED
    for fact in facts:
        for pair in pairs_of(fact.head, fact.tail) if fact.relation in COLUMNS else ():
            line.pairs[pair].relations[COLUMNS[fact.relation]] = MASKED
    for fact in _taught([fact for fact in facts if fact.status != "maybe" and len(fact.sentences) == 1]):
        pairs = pairs_of(fact.head, fact.tail)
        named = [pair for pair in pairs if not any(each.form == "reference" for each in pair)]
        for head, tail in {min(own, key=line.distance) for own in (pairs, named) if own}:
            label = line.pairs[head, tail]
            if fact.relation in COLUMNS:
                label.relations[COLUMNS[fact.relation]] = 1
            label.statuses.setdefault(fact.relation, fact.status)
            spans = {key: words for key, span in fact.qualifiers.items() if (words := line.covering(span))}
            label.qualifiers.setdefault(fact.relation, spans)
            if mirror := line.pairs.get((tail, head)):
                mirror.statuses.setdefault(f"~{fact.relation}", fact.status)


def _taught(facts: Sequence[Fact]) -> Iterator[Fact]:
    yield from facts
    yield from (replace(fact, head=fact.tail, tail=fact.head) for fact in facts if fact.relation in SYMMETRIC)
    for status in {fact.status: None for fact in facts}:
        own = [fact for fact in facts if fact.status == status and fact.relation in _TEACH_THEM]
        for head, relation, tail in sorted(implied((fact.head, fact.relation, fact.tail) for fact in own)):
            if relation in _ALSO_TAUGHT:
                given = next((fact.qualifiers for fact in own if {fact.head, fact.tail} == {head, tail}), {})
                yield Fact([], head, relation, tail, status, given)
