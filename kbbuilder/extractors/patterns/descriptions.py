"""Finds the nouns and relative pronouns that describe something else in their sentence.

"Roe, the founder", "Roe is the founder", "founder Roe", "Roe served as founder" and "Roe, who" all say `is`.
"""

from collections.abc import Callable, Iterator

from kbbuilder.extractors.patterns.tree import Tree
from kbbuilder.records import DATE, UNKNOWN

Edge = tuple[int, str, int]
"""A governor, a label and a dependent."""

IS = "is"
PLACES = ("GPE", "LOC", "FAC")
COPULAS = {"be", "become", "remain"}
_NAMING = {"appoint", "name", "elect", "reelect", "make", "choose", "hire", "select", "confirm", "promote", "swear"}
_LIKENING = {"describe", "see", "view", "regard", "pose", "star", "appear", "cast", "portray", "refer", "disguise"}
_LIKENING |= {"credit", "dress", "treat", "use", "run", "stand", "nominate", "characterize", "depict", "cite", "play"}
_SUCCEEDING = {"succeed", "replace"}
_RELATIVE_TAGS = ("WP", "WDT", "WP$")
_TITLE_REACH = 12


def descriptions(tree: Tree, subjects: Callable[[int], list[int]]) -> Iterator[Edge]:
    """The `is` edges, and the edges that a description takes over from the words around it."""
    for node in tree.nodes:
        if not tree.children[node] and node not in tree.names:
            continue
        if tree.is_verb(node):
            yield from _predicates(tree, node, subjects(node))
        else:
            yield from _appositions(tree, node)
        if node in tree.names:
            yield from _titles(tree, node)
        for clause in tree.coordinated(node, "relcl"):
            yield from _relatives(tree, node, clause)


def _equate(tree: Tree, first: int, second: int) -> Iterator[Edge]:
    """Of two equal things the noun describes the name, and failing that the second describes the first."""
    if tree.type(second) == "NORP":
        yield first, "adj", second
    elif second not in tree.names:
        yield second, IS, first
    elif first not in tree.names and tree.type(second) != DATE:
        yield first, IS, second


def _appositions(tree: Tree, node: int) -> Iterator[Edge]:
    for other in tree.coordinated(node, "appos"):
        if tree.is_noun(other) and tree.tags[other] == "NNS" and node in tree.names:
            yield from ((other, IS, each) for each in tree.conjuncts[node])
        elif tree.is_noun(other) and tree.is_role(other):
            yield other, IS, _person_above(tree, node)
        elif tree.is_noun(other) or tree.is_noun(node) or tree.type(other) == "NORP":
            yield from _equate(tree, node, other)


def _person_above(tree: Tree, node: int) -> int:
    """In "Roe of Acme, a lawyer" and "Roe of Acme, who", the parser's Acme stands for Roe."""
    if tree.type(node) in ("ORG", DATE, *PLACES) and tree.dep[node] == "pobj":
        above = tree.parent[tree.parent[node]]
        if tree.type(above) == "PERSON" or tree.is_role(above):
            return above
    return node


def _relatives(tree: Tree, noun: int, clause: int) -> Iterator[Edge]:
    for child in tree.children[clause]:
        for word in (child, *tree.with_dep(child, "pobj", "poss")):
            if word < clause and word > noun and (tree.tags[word] in _RELATIVE_TAGS or tree.lemmas[word] == "where"):
                personal = tree.lemmas[word] in ("who", "whom")
                yield word, IS, _person_above(tree, noun) if personal else noun


def _predicates(tree: Tree, verb: int, subjects: list[int]) -> Iterator[Edge]:
    lemma = tree.lemmas[verb]
    objects = tree.coordinated(verb, "dobj")
    if lemma in COPULAS:
        for noun in tree.coordinated(verb, "attr", "dobj", "oprd", "acomp"):
            for subject in subjects if tree.dep[noun] != "acomp" or tree.type(noun) else ():
                yield from _equate(tree, subject, noun)
        return
    posts = tree.coordinated(verb, "oprd") if lemma in _NAMING else []
    if lemma in _NAMING and tree.with_dep(verb, "auxpass"):
        posts, objects = posts + objects, []
    for preposition in tree.coordinated(verb, "prep"):
        word = tree.lemmas[preposition]
        if (word == "as" and lemma not in _LIKENING) or (word == "to" and lemma in ("promote", "rise")):
            posts += tree.coordinated(preposition, "pobj")
    for post in filter(tree.is_noun, posts):
        chosen = [each for each in objects if tree.type(each) == "PERSON"] if post > verb else []
        holders = chosen if lemma in _NAMING and chosen else subjects + (chosen if lemma in _SUCCEEDING else [])
        yield from ((post, IS, holder) for holder in holders if tree.type(holder) != "ORG" or not tree.is_role(post))
        if tree.is_role(post) and not any(tree.lemmas[each] == "of" for each in tree.children[post]):
            employers = subjects if lemma in _NAMING else objects if lemma in ("join", "lead", "serve", "leave") else []
            yield from ((post, "of", each) for each in employers if tree.type(each) == "ORG")


def _titles(tree: Tree, node: int) -> Iterator[Edge]:
    """Reads "Acme's founder and chief executive Jane Roe" from the words, because parsers attach them at random."""
    name = tree.names[node]
    token = name.first - 1
    if name.type in (DATE, "NORP") or token < 0 or tree.tags[token] == "NNS" or not _is_title(tree, token, node):
        return
    titles = [token]
    while (token := token - 1) >= max(name.first - _TITLE_REACH, 0):
        here = tree.node[token]
        if here in tree.names or tree.tags[token] == "PRP$":
            if tree.type(here) != DATE:
                label = "adj" if tree.type(here) == "NORP" else "of"
                yield from ((title, label, here) for title in titles)
            break
        if tree.lemmas[token] == "and" and token and tree.is_role(token - 1) and tree.dep[token - 1] != "nsubj":
            if tree.dep[token - 1] not in ("nmod", "compound", "conj") and tree.parent[titles[-1]] != token - 1:
                break
            titles.append(token - 1)
        elif not tree.tags[token].startswith(("NN", "JJ", "POS", "HYPH")) and here == token:
            break
    named = tree.conjuncts[node][:1] if tree.dep[node] != "conj" else [node]
    yield from ((title, IS, each) for title in titles for each in named)


def _is_title(tree: Tree, token: int, name: int) -> bool:
    if tree.is_role(token):
        return tree.type(name) in ("PERSON", UNKNOWN)
    return tree.is_noun(token) and token in tree.keys and (tree.parent[token] == name or tree.parent[name] == token)
