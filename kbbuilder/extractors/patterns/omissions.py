"""Edges that a reader sees and the parser's tree lacks, found from the order of the words."""

from collections.abc import Iterator
from itertools import product

from kbbuilder.extractors.patterns.descriptions import IS, NAMING, PLACES, SUCCEEDING, Edge
from kbbuilder.extractors.patterns.structure import Structure
from kbbuilder.records import DATE, UNKNOWN

_BRANDS = {"brand", "label", "marque", "trademark", "franchise", "chain", "imprint"}
_PARTS = _BRANDS | {"unit", "division", "subsidiary", "business", "arm", "operation"}
_DISMISSING = {"fire", "sack", "oust", "dismiss", "replace", "suspend"}
_HOUSEHOLD = {"family", "wife", "husband", "partner", "child", "parent", "mother", "father", "son", "daughter"}


def omitted_edges(structure: Structure) -> Iterator[Edge]:
    for node in structure.nodes:
        if node in structure.names:
            yield from _around_a_name(structure, node)
        elif structure.is_verb(node):
            yield from _around_a_verb(structure, node)
        elif structure.is_noun(node) or structure.lemmas[node] == "one":
            yield from _around_a_noun(structure, node)
    yield from _broken_lists(structure)


def _name_at(structure: Structure, token: int) -> int | None:
    inside = 0 <= token < len(structure.node) and structure.node[token] in structure.names
    return structure.node[token] if inside else None


def _as_if(structure: Structure, model: int, node: int) -> Iterator[Edge]:
    """What governs `model` governs `node` too."""
    for label, down, governor in structure.steps.get(model, ()):
        if not down and label != "mod":
            yield governor, label, node


def _around_a_name(structure: Structure, node: int) -> Iterator[Edge]:
    name, parent, lemmas = structure.names[node], structure.parent[node], structure.lemmas
    following = _name_at(structure, name.stop + 1) if lemmas[name.stop : name.stop + 1] == (",",) else None
    if following and name.type in PLACES and structure.type(following) in PLACES and parent > node:
        yield from _as_if(structure, following, node)  # The Bergen, Norway-based firm.
    if structure.dep[node] == "conj" and name.type != DATE and structure.with_dep(node, "prep"):
        verb = structure.parent[structure.parent[parent]] if structure.type(parent) == DATE else parent
        if structure.is_verb(verb) and name.type in map(structure.type, structure.with_dep(verb, "dobj")):
            yield verb, "obj", node  # Bought Acme in 2001 and Beta in 2005.
    before = name.first - 1
    if before > 0 and structure.dep.get(before) == "npadvmod" and structure.is_noun(before):
        for owner in structure.below(before, "of"):  # Acme supplier Beta.
            yield from ((before, "to", owner), (before, IS, node))
    if name.first > 1 and lemmas[name.first - 1] == "subsidiary" and not structure.is_noun(name.first - 1):
        yield name.first - 1, IS, node
        owner = structure.node[name.first - 2 - (structure.tags[name.first - 2] == "POS")]
        yield name.first - 1, "of", owner


def _around_a_verb(structure: Structure, verb: int) -> Iterator[Edge]:
    lemma, objects = structure.lemmas[verb], structure.with_dep(verb, "dobj")
    if structure.hyphen_before(verb) and structure.lemmas[verb - 2] == "co" and objects:
        doer = _name_at(structure, verb - 3)  # The parser often takes "co" for the subject of "co-founded".
        yield from ((verb, "subj", each) for each in ([] if doer is None else structure.conjuncts[doer]) if each < verb)
    for label, down, node in structure.steps.get(verb, ()):
        if not down:
            continue
        if label in ("in", "of") and node < verb and structure.dep[verb] == "relcl":
            yield from ((each, label, node) for each in objects)  # Beta, in which Acme holds a stake.
        elif label in ("with", "to") and (structure.type(node) == "PERSON" or structure.lemmas[node] in _HOUSEHOLD):
            places = [each for each in structure.below(node, "in") if structure.type(each) in PLACES]
            yield from ((verb, "in", each) for each in places if node > verb)  # Lives with her family in Lyon.
        elif label == "from" and node > verb:
            yield from ((verb, "to", each) for each in structure.below(node, "to"))
        elif label == "as" and lemma in ("run", "head") and objects and structure.is_role(node):
            yield from ((node, IS, each) for each in structure.subjects(verb))
            yield node, "of", objects[0]
        elif label == "as" and lemma in SUCCEEDING:
            yield from ((node, IS, each) for each in structure.below(verb, "subj") if structure.type(each) == "PERSON")
    yield from _change_of_post(structure, verb, objects)


def _change_of_post(structure: Structure, verb: int, objects: list[int]) -> Iterator[Edge]:
    """In "Acme named Roe CEO" and "Acme replaced CEO Roe with Lang" the post is Acme's."""
    lemma = structure.lemmas[verb]
    employers = [each for each in structure.subjects(verb) if structure.type(each) == "ORG"]
    for person in objects if lemma in _DISMISSING else ():
        title = structure.role_before.get(structure.names[person].first) if person in structure.names else None
        if title is not None and not structure.below(title, "of"):
            yield from ((title, "of", each) for each in employers)
            yield from ((title, IS, each) for each in structure.below(verb, "with") if lemma == "replace")
    for post in filter(structure.is_role, objects) if lemma in NAMING else ():
        holder = _name_at(structure, structure.mentions[post][0].first - 1)
        if holder is not None and structure.type(holder) == "PERSON":
            yield post, IS, holder
            yield from ((post, "of", each) for each in employers)


def _around_a_noun(structure: Structure, noun: int) -> Iterator[Edge]:
    described, complements = structure.below(noun, IS), structure.below(noun, "of")
    if not described:
        yield from _named_part(structure, noun)
        if not structure.is_role(noun) and (structure.below(noun, "by") or structure.lemmas[noun] == "use"):
            yield from ((noun, "obj", each) for each in complements if each > noun)  # The supply of Beta by Acme.
            yield from ((noun, "subj", each) for each in structure.below(noun, "by"))
    elif structure.lemmas[noun] == "one":
        plurals = [each for each in complements if structure.tags[each] == "NNS" and structure.is_noun(each)]
        for plural, each in product(plurals, described):
            yield plural, IS, each
            yield from (
                (plural, label, other) for label in ("to", "for", "at") for other in structure.below(noun, label)
            )
            yield from (edge for edge in _as_if(structure, plural, each) if edge[0] > plural)
    else:
        for other in complements:  # Acme's supplier, and a supplier of parts to Acme, are suppliers to Acme.
            targets = [other] if other < noun else structure.below(other, "to") if structure.is_noun(other) else []
            yield from ((noun, "to", each) for each in targets)
        if structure.is_role(noun) and not complements and structure.lemmas[noun + 1 : noun + 2] == (",",):
            employer = _name_at(structure, noun + 2)  # Jane Roe, CEO, Acme.
            if employer and structure.type(employer) == "ORG" and structure.dep[employer] == "appos":
                yield noun, "of", employer


def _named_part(structure: Structure, noun: int) -> Iterator[Edge]:
    """In "the Milko brand" and "Acme's Beta unit" the name is that of the brand or the unit."""
    lemma = structure.lemmas[noun]
    if lemma not in _PARTS:
        return
    owners = structure.with_dep(noun, "poss")
    definite = any(structure.lemmas[each] == "the" for each in structure.with_dep(noun, "det"))
    if not owners and not (definite and lemma in _BRANDS):
        return
    for name in structure.coordinated(noun, "compound", "nmod"):
        if name < noun and structure.type(name) in ("ORG", "PRODUCT", UNKNOWN):
            yield noun, IS, name
            yield from _as_if(structure, noun, name)
            for owner in owners:
                yield noun, "of", owner


def _broken_lists(structure: Structure) -> Iterator[Edge]:
    """The parser takes some members of a list of names for descriptions of the member before."""
    first: dict[int, int] = {}
    for node in sorted(structure.names):
        parent, group = structure.parent[node], structure.conjuncts[node]
        if parent not in structure.names or parent > node:
            continue
        listed = structure.dep[node] == "appos" and (len(group) > 1 or len(structure.conjuncts[parent]) > 2)
        alike = structure.type(node) == structure.type(parent) and structure.type(node) not in (DATE, *PLACES)
        if (listed and alike) or (parent in first and structure.dep[node] == "conj"):
            first[node] = first.get(parent, parent)
            yield from _as_if(structure, first[node], node)
