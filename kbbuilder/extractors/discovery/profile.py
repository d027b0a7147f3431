"""What a cluster's arcs have in common, in the terms that declare a relation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kbbuilder.extractors.discovery.candidates import Candidate
from kbbuilder.records import UNKNOWN, Mention
from kbbuilder.records.discovery import Wording

_COVERED = 0.85
"""The commonest types are listed until they cover this share of the arguments."""
_PLAIN = re.compile(r"[^\W_]+(?:[ -][^\W_]+)*")


class Profile:
    """A cluster reads as its built-in relation or its commonest phrase does or, with `reverse`, the other way.

    `members` is not empty.
    """

    def __init__(self, members: Sequence[Candidate], *, reverse: bool = False) -> None:
        self.members = members
        alike: dict[tuple[tuple[str, ...], bool], list[Candidate]] = defaultdict(list)
        for each in members:
            if each.phrase or not each.builtin:
                alike[each.gist, each.passive].append(each)
        self._alike = sorted(alike.values(), key=len, reverse=True)
        self.builtin = None if reverse else members[0].builtin
        self.reversed = (not members[0].builtin and self._alike[0][0].passive) != reverse
        """Whether its head is its members' tail."""
        self.wordings = tuple(map(self._wording, self._alike))
        heads, tails = zip(*map(self.arguments, members), strict=True)
        self.head, self.tail = _types(heads), _types(tails)

    def _wording(self, own: Sequence[Candidate]) -> Wording:
        counts = Counter(each.phrase for each in own)
        text = max(counts, key=lambda text: (" the " in text or " a " in text, counts[text]))
        return Wording(text, own[0].passive != self.reversed, len(own))

    @property
    def name(self) -> str:
        """Such as "mayor_of"."""
        if builtin := self.members[0].builtin:
            return builtin
        alike = (each for each in self.members if each.passive == self._alike[0][0].passive)
        names = Counter("_".join(each.plain_words) for each in alike)
        return min(names, key=lambda name: (not name, -names[name], len(name), name)) or "related_to"

    def is_inverse(self, member: Candidate) -> bool:
        """Whether the cluster's head is the later of the member's mentions."""
        return member.inverse != self.reversed

    def arguments(self, member: Candidate) -> tuple[Mention, Mention]:
        return member.arc.arguments(self.is_inverse(member))

    @property
    def recurring(self) -> list[tuple[Wording, list[Candidate]]]:
        """The wording that names it and all that two sentences use, each with its arcs. One sentence may be misread."""
        found = list(zip(self.wordings, self._alike, strict=True))
        naming = 0 if self.members[0].builtin else 1
        return found[:naming] + [each for each in found[naming:] if len({one.arc.sentence.key for one in each[1]}) > 1]

    @property
    def patterns(self) -> list[str]:
        """A phrase with any sign in it is left out, since patterns give some of those a meaning."""
        plain = [wording for wording, _ in self.recurring if _PLAIN.fullmatch(wording.phrase)]
        return [wording.between("{head}", "{tail}") for wording in plain]


def _types(mentions: Iterable[Mention]) -> tuple[str, ...]:
    """An untyped name fits any relation, so it counts only where there is nothing else."""
    counts = Counter(mention.type for mention in mentions if mention.type != UNKNOWN)
    kept: list[str] = []
    for kind in sorted(counts, key=lambda kind: (-counts[kind], kind)):
        if sum(counts[each] for each in kept) < _COVERED * counts.total():
            kept.append(kind)
    return tuple(kept) or (UNKNOWN,)
