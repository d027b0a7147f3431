"""The words that a verb group or a noun puts into a phrase: those that bear on the meaning, in one spelling."""

from typing import NamedTuple

from kbbuilder.extractors.openie.clauses import Clause, Clauses
from kbbuilder.records import DATE

_REACH = 8
_MODIFIERS = ("amod", "compound", "nummod", "nmod", "quantmod")
_IDLE_ADVERBS = {
    *("also", "then", "later", "now", "currently", "still", "already", "recently", "subsequently", "eventually"),
    *("finally", "soon", "just", "again", "first", "since", "however", "thus", "therefore", "even", "both", "each"),
    *("officially", "formally", "today", "immediately", "successfully", "ultimately", "quickly", "actually"),
}
_IN_FULL = {"n't": "not", "wo": "will", "ca": "can", "sha": "shall", "'ll": "will", "'d": "would", "'ve": "have"}
_IN_FULL |= {"'re": "are", "'m": "am", "'s": "is"}


class Noun(NamedTuple):
    words: list[str]
    owner: int | None
    """The node of a name or a possessive that modifies it."""
    is_named: bool
    """Whether `words` leave out that owner, and so say less than the sentence."""


def word_of(tree: Clauses, node: int) -> str:
    """A node's word, with what hyphens join to it, in lower case unless it is an acronym."""
    words, first = tree.sentence.words, node
    while first and tree.node[first - 1] == node:
        first -= 1
    word = "".join(words[first : node + 1])
    return word if word.isupper() and len(word) > 1 and tree.tags[node].startswith("NN") else word.lower()


def verb_words(tree: Clauses, clause: Clause) -> list[str]:
    words = [clause.supplied] if clause.supplied else []
    for token in clause.verb:
        word = word_of(tree, token)
        if word == "'s" and tree.dep[token] == "aux" and tree.tags[tree.parent[token]] == "VBN":
            word = "has"
        if tree.dep[token] != "advmod" or word not in _IDLE_ADVERBS:
            words.append(_IN_FULL.get(word, word))
    return words


def noun_words(tree: Clauses, noun: int) -> Noun | None:
    """A common noun or an adjective with what stands before it. Read from the words: parsers attach those at random."""
    if noun in tree.names or not tree.tags[noun].startswith(("NN", "JJ", "CD")):
        return None
    words, owner, previous = [word_of(tree, noun)], None, noun
    for token in range(noun - 1, max(noun - _REACH, 0) - 1, -1):
        node, tag = tree.node[token], tree.tags[token]
        if node == previous:
            continue
        previous = node
        if tag in ("POS", "PRP$") and node not in tree.names:
            if tag == "PRP$":
                return Noun([word_of(tree, node), *words], node if owner is None else owner, owner is not None)
            return Noun(["the", *words], tree.node[token - 1] if owner is None else owner, True) if token else None
        if tree.parent[noun] == node and not tree.tags[node].startswith(("NN", "JJ")):
            break
        if node in tree.names:
            if tree.dep[node] in ("nsubj", "nsubjpass", "dobj", "dative", "pobj"):
                break
            if owner is None and tree.type(node) not in (DATE, "NORP") and tree.lemmas[token + 1] != "-":
                owner = node
        elif tag == "DT":
            words.insert(0, _determiner(tree, token, words[0]))
            break
        elif tag == "HYPH" or (token > 1 and tree.hyphen_before(token) and tree.node[token - 2] in tree.names):
            continue
        elif tree.dep[node] in _MODIFIERS or (tree.dep[node] == "advmod" and tree.tags[tree.parent[node]][0] in "JR"):
            words.insert(0, word_of(tree, node))
        else:
            break
    return Noun(words, owner, owner is not None)


def _determiner(tree: Clauses, token: int, following: str) -> str:
    word = word_of(tree, token)
    if word in ("a", "an") and tree.node[token + 1] in tree.names:
        return "an" if following[0] in "aeiou" else "a"
    return word
