"""A sentence's dependency tree with names, dates and hyphenated words as single nodes.

Assumes the ClearNLP labels and Penn tags of spaCy's English pipelines. A node is the index of its main token.
"""

from collections import defaultdict
from functools import lru_cache

from kbbuilder.records import UNKNOWN, Mention, Sentence

_TRANSPARENT_PREFIXES = {"co", "ex", "then", "re"}
_JUNIOR = {"honorary", "vice", "deputy", "assistant", "associate", "under", "lieutenant"}
_DEPARTMENTS = {
    *("marketing", "sale", "sales", "finance", "financial", "art", "creative", "technical", "regional", "medical"),
    *("communication", "communications", "operation", "operations", "research", "policy", "program", "programme"),
    *("minority", "majority", "opposition", "floor", "campaign", "team"),
    *("film", "design", "independent", "non-executive", "bureau", "division", "project", "security"),
}
_CHIEFS = {"director", "head", "chief", "president", "chair", "chairman", "leader"}
_JUNIOR_REACH = 3
_SPELLINGS = str.maketrans("–—−‒‐’", "-----'")


@lru_cache(maxsize=65536)
def spelling(word: str) -> str:
    """A word without its case, its choice of dash or apostrophe, and an abbreviation's full stop."""
    return word.lower().translate(_SPELLINGS).removesuffix(".")


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.tags, self.lemmas = sentence.tags, sentence.lemmas
        self.node = list(range(len(sentence.words)))
        """Each token's node."""
        self.names: dict[int, Mention] = {}
        """The names and dates, by node."""
        self.mentions: dict[int, list[Mention]] = defaultdict(list)
        self.opening: dict[int, list[Mention]] = defaultdict(list)
        """The mentions by their first token."""
        self.role_before = {each.stop: each.root for each in sentence.mentions if each.kind == "role"}
        """By token, the role that ends just before it."""
        self.keys: dict[int, tuple[str, ...]] = {}
        """What each node outside a name answers to: its lemma first, and its spelling after an equals sign."""
        for mention in sentence.mentions:
            if mention.kind in ("name", "date"):
                self.names[mention.root] = mention
                self.node[mention.first : mention.stop] = [mention.root] * (mention.stop - mention.first)
        self._find_keys()
        for mention in sentence.mentions:
            self.mentions[self.node[mention.root]].append(mention)
            self.opening[mention.first].append(mention)
        self.nodes = [token for token, node in enumerate(self.node) if token == node]
        self.parent: dict[int, int] = {}
        self.dep: dict[int, str] = {}
        self.children: dict[int, list[int]] = {node: [] for node in self.nodes}
        self._attach()
        self.conjuncts: dict[int, list[int]] = {}
        """For each node, the coordination that it is part of, itself included."""
        for node in self.nodes:
            coordinated = self.dep[node] == "conj" and self.parent[node] < node
            self.conjuncts[node] = self.conjuncts[self.parent[node]] if coordinated else []
            self.conjuncts[node].append(node)

    def _find_keys(self) -> None:
        words, lemmas = self.sentence.words, self.lemmas
        for token, lemma in enumerate(lemmas):
            if self.node[token] in self.names:
                continue
            word = spelling(words[token])
            if word == "found" and token and lemmas[token - 1] in ("to", "help", "-", "would"):
                lemma = word  # The lemmatiser knows it only as the past of "find".
            keys: tuple[str, ...] = (lemma, f"={word}")
            if self.hyphen_before(token) and (before := token - 2) in self.keys:
                prefix = self.keys.pop(before)[0]
                self.keys.pop(token - 1, None)
                for part in range(token - 1, -1, -1):
                    if part < before and self.node[part] != before:
                        break
                    self.node[part] = token
                if prefix not in _TRANSPARENT_PREFIXES:
                    keys = (f"{prefix}-{word}",) if self.is_noun(token) else (f"{prefix}-{word}", *keys)
            if self.is_noun(token) and (junior := self._junior(token)):
                keys = (f"{junior}-{lemma}", "deputy")
            elif word in ("%", "percent") and token and _over_half(words[token - 1]):
                keys = (*keys, "majority")
            self.keys[token] = keys

    def _junior(self, noun: int) -> str | None:
        """The word that makes a post someone's second: a vice president is no president."""
        if noun and self.lemmas[noun] in _CHIEFS and (before := self.keys.get(noun - 1, ("",))[0]) in _DEPARTMENTS:
            return before
        for token in range(noun - 1, max(noun - _JUNIOR_REACH, 0) - 1, -1):
            if self.lemmas[token] in _JUNIOR:
                return self.lemmas[token] if self.tags[token] != "IN" else None
            if not self.tags[token].startswith(("NN", "JJ", "HYPH", "VBG")) and self.lemmas[token] != "-":
                break
        return None

    def _attach(self) -> None:
        heads = self.sentence.heads
        for node in self.nodes:
            top = node
            while heads[top] != top and self.node[heads[top]] == node:
                top = heads[top]
            self.parent[node], self.dep[node] = self.node[heads[top]], self.sentence.deps[top]
            if self.parent[node] != node:
                self.children[self.parent[node]].append(node)

    def hyphen_before(self, token: int) -> bool:
        """Whether a hyphen with no space around it joins this token to the one before."""
        words, starts = self.sentence.words, self.sentence.starts
        return token >= 2 and words[token - 1] == "-" and starts[token - 2] + len(words[token - 2]) + 1 == starts[token]

    def with_dep(self, node: int, *deps: str) -> list[int]:
        return [child for child in self.children[node] if self.dep[child] in deps]

    def coordinated(self, node: int, *deps: str) -> list[int]:
        """The children with these labels, and all that are coordinated with them."""
        return [each for child in self.children[node] if self.dep[child] in deps for each in self.conjuncts[child]]

    def has_complement(self, noun: int, after: int) -> bool:
        """Whether something later says what the noun is of: Acme's head of sales is at Acme, but not its head."""
        for child in self.children[noun]:
            if self.lemmas[child] == "of" and child not in self.names:
                return not any(self.lemmas[each] == "year" for each in self.with_dep(child, "pobj"))
            if child > after and self.dep[child] == "compound" and self.type(child) in ("ORG", "PRODUCT", UNKNOWN):
                return True
        return False

    def type(self, node: int) -> str | None:
        """The type of the name, date or pronoun at a node."""
        return next(
            (each.type for each in self.mentions.get(node, ()) if each.kind not in ("role", "concept", "class")), None
        )

    def is_noun(self, node: int) -> bool:
        """Whether it is a noun that is not part of a name."""
        return self.tags[node].startswith("NN") and self.node[node] not in self.names

    def is_verb(self, node: int) -> bool:
        return self.tags[node].startswith("VB") and node not in self.names

    def is_role(self, node: int) -> bool:
        return any(mention.kind == "role" for mention in self.mentions.get(node, ()))


def _over_half(number: str) -> bool:
    return number.replace(".", "", 1).isdecimal() and float(number) > 50
