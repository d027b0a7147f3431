"""The words of a sentence that link an arc's two mentions. Assumes the labels of spaCy's English parsers."""

from collections import defaultdict
from functools import lru_cache

from kbbuilder.records import Arc, Mention, Sentence

_MAX_COREFERENTS = 6


@lru_cache(maxsize=64)
def _children(sentence: Sentence) -> dict[int, list[int]]:
    children = defaultdict(list)
    for child, head in enumerate(sentence.heads):
        if child != head:
            children[head].append(child)
    return children


@lru_cache(maxsize=64)
def _in_names(sentence: Sentence) -> frozenset[int]:
    return frozenset(
        token for each in sentence.mentions if each.kind == "name" for token in range(each.first, each.stop)
    )


class Statement:
    """Read between the closest mentions of the two entities, so that arcs parallel in a sentence are read alike."""

    def __init__(self, arc: Arc) -> None:
        self.sentence = sentence = arc.sentence
        self.lemmas, self.tags, self.deps, self.heads = sentence.lemmas, sentence.tags, sentence.deps, sentence.heads
        self._children = _children(sentence)
        self._in_names = _in_names(sentence)
        pairs = [(one, other) for one in self._coreferents(arc.head) for other in self._coreferents(arc.tail)]
        self.arguments = min(pairs, key=lambda pair: sum(map(len, sentence.path(pair[0].root, pair[1].root))))
        up, down = sentence.path(*(mention.root for mention in self.arguments))
        self.top = up[-1]
        self.path = up + down

    def _coreferents(self, mention: Mention) -> list[Mention]:
        others = [each for each in self.sentence.mentions if mention.entity and each.entity == mention.entity]
        return [mention, *others[:_MAX_COREFERENTS]]

    def children(self, token: int, *deps: str) -> list[int]:
        children = self._children.get(token, [])
        return [child for child in children if self.deps[child] in deps] if deps else children

    def is_verb(self, token: int) -> bool:
        return self.tags[token].startswith("VB")

    def is_common(self, token: int) -> bool:
        """Whether a token is outside all names, where "Future" and "Bid" mean nothing."""
        return token not in self._in_names

    def roles(self) -> list[Mention]:
        """The posts that link the arguments: those on the path, or else the title of a name that is linked directly."""
        names = {mention.first for mention in self.arguments if mention.type == "PERSON"}
        roles = [mention for mention in self.sentence.mentions if mention.kind == "role"]
        linking = {role.root for role in roles if role.root in self.path}
        if not linking and all(self.deps[token] == "prep" for token in self.path[1:-1]):
            linking = {role.root for role in roles if role.stop in names}
        return [role for role in roles if role.root in linking]
