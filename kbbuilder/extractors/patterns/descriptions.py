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
NAMING = {"appoint", "name", "elect", "reelect", "make", "choose", "hire", "select", "confirm", "promote", "swear"}
_LIKENING = {"describe", "see", "view", "regard", "pose", "star", "appear", "cast", "portray", "refer", "disguise"}
_LIKENING |= {"credit", "dress", "treat", "use", "run", "stand", "nominate", "characterize", "depict", "cite", "play"}
_KIN = {"son", "daughter", "child"}
SUCCEEDING = {"succeed", "replace"}
_RELATIVE_TAGS = ("WP", "WDT", "WP$")
_OPENERS = ("nsubj", "nsubjpass", "npadvmod", "dep", "advcl", "intj")
_TITLE_REACH = 12


def descriptions(tree: Tree, subjects: Callable[[int], list[int]]) -> Iterator[Edge]:
    """The `is` edges, and the edges that a description takes over from the words around it."""
    for node in tree.nodes:
        if not tree.children[node] and node not in tree.names and tree.tags[node] != "NNS":
            continue
        if tree.is_verb(node):
            yield from _predicates(tree, node, subjects(node))
            yield from _opening_description(tree, node)
        else:
            yield from _appositions(tree, node)
        if node in tree.names:
            yield from _titles(tree, node)
        for clause in tree.coordinated(node, "relcl"):
            yield from _relatives(tree, node, clause)


def renamings(tree: Tree) -> Iterator[Edge]:
    """Those of the `descriptions` that no verb states, so that none can deny them."""
    for node in tree.nodes:
        if node in tree.names:
            yield from _titles(tree, node)
        if tree.children[node]:
            yield from _opening_description(tree, node) if tree.is_verb(node) else _appositions(tree, node)
            for clause in tree.coordinated(node, "relcl"):
                yield from _relatives(tree, node, clause)


def _equate(tree: Tree, first: int, second: int) -> Iterator[Edge]:
    """Of two equal things the noun describes the name, and failing that the second describes the first."""
    if tree.type(second) == "NORP":
        yield first, "adj", second
    elif second not in tree.names or tree.tags[first].startswith(("PRP", "W")):
        yield second, IS, first
    elif first not in tree.names and tree.type(second) != DATE:
        yield first, IS, second
    elif tree.type(first) == "PERSON" and tree.with_dep(second, "prep") and tree.dep[second] != "appos":
        yield second, IS, first  # A post that was taken for a name: "Roe is Technical Fellow at Acme".


def _appositions(tree: Tree, node: int) -> Iterator[Edge]:
    if tree.tags[node] == "NNS" and tree.is_noun(node):
        yield from ((node, IS, each) for each in _examples(tree, node) if each in tree.names)
    for other in tree.coordinated(node, "appos"):
        if tree.is_noun(other) and tree.tags[other] == "NNS" and node in tree.names:
            yield from ((other, IS, each) for each in tree.conjuncts[node])
        elif tree.is_noun(other) and tree.is_role(other):
            yield other, IS, _person_above(tree, node)
        elif tree.type(other) == "NORP":
            if any(tree.lemmas[each] in ("a", "an") for each in tree.with_dep(other, "det")):
                yield node, "adj", other
        elif tree.is_noun(other) or tree.is_noun(node):
            yield from _equate(tree, node, other)


def _examples(tree: Tree, plural: int) -> Iterator[int]:
    """What follows "brands such as", "brands include" or "two children,"."""
    for preposition in tree.with_dep(plural, "prep"):
        if tree.lemmas[preposition] == "include" or tree.lemmas[preposition - 1 : preposition + 1] == ("such", "as"):
            yield from tree.coordinated(preposition, "pobj")
    if tree.dep[plural] == "nsubj" and tree.lemmas[tree.parent[plural]] == "include":
        yield from tree.coordinated(tree.parent[plural], "dobj")
    if tree.with_dep(plural, "nummod") and tree.lemmas[plural + 1 : plural + 2] in ((",",), (":",)):
        yield from (each for each in tree.conjuncts[plural] if each > plural and tree.type(each) == "PERSON")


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
    posts = tree.coordinated(verb, "oprd") if lemma in NAMING else []
    if lemma in NAMING and tree.with_dep(verb, "auxpass"):
        posts, objects = posts + objects, []
    for preposition in tree.coordinated(verb, "prep"):
        word = tree.lemmas[preposition]
        if (word == "as" and lemma not in _LIKENING) or (word == "to" and lemma in ("promote", "rise")):
            posts += tree.coordinated(preposition, "pobj")
    for post in filter(tree.is_noun, posts):
        chosen = [each for each in objects if tree.type(each) == "PERSON"] if post > verb else []
        holders = chosen if lemma in NAMING and chosen else subjects + (chosen if lemma in SUCCEEDING else [])
        yield from ((post, IS, holder) for holder in holders if tree.type(holder) != "ORG" or not tree.is_role(post))
        if tree.is_role(post) and not any(tree.lemmas[each] == "of" for each in tree.children[post]):
            employers = subjects if lemma in NAMING else objects if lemma in ("join", "lead", "serve", "leave") else []
            yield from ((post, "of", each) for each in employers if tree.type(each) == "ORG")


def _opening_description(tree: Tree, verb: int) -> Iterator[Edge]:
    """In "A native of Leeds, she studied law" the parser finds two subjects, or one and an adverbial."""
    nouns = [each for each in tree.with_dep(verb, *_OPENERS) if each < verb]
    if len(nouns) < 2:
        return
    first, subject = nouns[0], nouns[-1]
    if first in tree.names and tree.is_noun(subject):
        stop = tree.names[first].stop
        if tree.type(first) != DATE and tree.lemmas[stop : stop + 2] in ((",", "a"), (",", "an"), (",", "the")):
            yield subject, IS, first
    elif tree.type(subject) not in ("PERSON", "ORG", UNKNOWN):
        return
    elif tree.type(first) == "NORP":
        yield subject, "adj", first
    elif tree.is_noun(first) and (tree.lemmas[0] in ("a", "an") or tree.is_role(first) or tree.lemmas[first] in _KIN):
        yield from ((noun, IS, subject) for noun in tree.conjuncts[first])


def _titles(tree: Tree, node: int) -> Iterator[Edge]:
    """Reads "Acme's founder and chief executive Jane Roe" from the words, because parsers attach them at random."""
    name = tree.names[node]
    token = tree.role_before.get(name.first, name.first - 1)
    if name.type in (DATE, "NORP") or token < 0 or not _is_title(tree, token, node):
        return
    named = tree.conjuncts[node] if tree.tags[token] == "NNS" else [node]
    titles = [tree.node[token]]
    while (token := token - 1) >= max(name.first - _TITLE_REACH, 0):
        here = tree.node[token]
        if here in tree.names or tree.tags[token] == "PRP$":
            if tree.type(here) != DATE:
                label = "adj" if tree.type(here) == "NORP" else "of"
                yield from ((title, label, here) for title in titles)
            break
        if tree.lemmas[token] in ("and", "/") and token in tree.role_before:
            other = tree.node[tree.role_before[token]]
            if tree.dep[other] not in ("nmod", "compound", "conj") and tree.parent[titles[-1]] != other:
                break
            titles.append(other)
        elif not tree.tags[token].startswith(("NN", "JJ", "POS", "HYPH")) and here == token:
            break
    yield from ((title, IS, each) for title in titles for each in named if each >= node)
    for preposition in tree.with_dep(node, "prep") if tree.is_role(titles[0]) else ():
        if tree.lemmas[preposition] in ("of", "at") and not any(map(tree.type, tree.children[titles[0]])):
            yield from ((titles[0], tree.lemmas[preposition], each) for each in tree.with_dep(preposition, "pobj"))


def _is_title(tree: Tree, token: int, name: int) -> bool:
    if tree.is_role(token):
        return tree.type(name) in ("PERSON", UNKNOWN)
    if not tree.is_noun(token) or token not in tree.keys:
        return False
    twin_subjects = tree.parent[token] == tree.parent[name] and tree.dep[token] == tree.dep[name] == "nsubj"
    return twin_subjects or tree.parent[token] == name or tree.parent[name] == token
