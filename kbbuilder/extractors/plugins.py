"""Extractors that other packages declare under the entry point group `kbbuilder.extractors`.

One that cannot be loaded is an error and never merely idle, for an idle extractor's votes are taken out of the graph.
"""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from importlib.metadata import EntryPoint, entry_points

from kbbuilder.errors import IdleError, ModelError, VoteError
from kbbuilder.extractors.protocol import Context, Extractor
from kbbuilder.records import Arc, Neighbourhood, Vote, digest

GROUP = "kbbuilder.extractors"
MAX_REASON = 200
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")


def installed_plugins(taken: Collection[str]) -> dict[str, Callable[[Context], Extractor]]:
    """What makes each plug-in, in the order of their names. None may have one of the `taken` names."""
    found: dict[str, EntryPoint] = {}
    for point in sorted(entry_points(group=GROUP), key=lambda point: (point.name, point.value)):
        if not _NAME.fullmatch(point.name):
            raise ModelError(f"{_called(point)} needs a name of up to 40 small letters, digits, _ and -, letter first")
        if point.name in taken:
            raise ModelError(f"{_called(point)} has the name of a part of kbbuilder; rename it or uninstall it")
        if point.name in found:
            raise ModelError(f"{_called(point)} has the name of {_called(found[point.name])}; uninstall one")
        found[point.name] = point
    return {name: partial(Plugin, point) for name, point in found.items()}


class Plugin:
    """Holds another package's extractor to the protocol, and names it in whatever goes wrong."""

    def __init__(self, point: EntryPoint, context: Context) -> None:
        self.name, self._called = point.name, _called(point)
        try:
            self._extractor = point.load()(context)
            version, relations = self._extractor.version, self._extractor.relations
            if isinstance(relations, str) or not isinstance(version, str) or not callable(self._extractor.vote):
                raise TypeError("`version` must be a string, `relations` a list of names, and `vote` a method")
            self.relations = frozenset(relations)
            self.reads_neighbours = bool(getattr(self._extractor, "reads_neighbours", False))
        except IdleError:
            raise
        except Exception as error:
            raise ModelError(f"{self._called} cannot be loaded: {error!r}. Mend it or uninstall it") from error
        if self.relations.isdisjoint(context.config.relations):
            wanted = ", ".join(sorted(self.relations))
            raise IdleError(f"none of its relations is declared; add one to kbbuilder.toml: {wanted}")
        self.version = digest(point.dist and point.dist.version, version, sorted(self.relations), length=12)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> list[Vote]:
        ids = {arc.kb_id for arc in arcs}
        try:
            votes = [self._checked(vote, ids) for vote in self._extractor.vote(arcs, around)]
        except Exception as error:
            raise VoteError(f"{self._called} failed: {error!r}") from error
        votes.sort(key=lambda vote: (vote.score, not vote.inferred, vote.reason))
        return list({(vote.arc, vote.relation, vote.inverse): vote for vote in votes}.values())

    def _checked(self, vote: object, arcs: Collection[str]) -> Vote:
        """With plain values, since a model's are often NumPy's."""
        if not isinstance(vote, Vote) or vote.arc not in arcs:
            raise TypeError(f"{vote!r:.200} is not a Vote with the kb_id of an arc that it was given")
        if vote.relation not in self.relations:
            raise ValueError(f"it voted for {vote.relation!r}, which is not among its `relations`")
        if not 0 <= vote.score <= 1:
            raise ValueError(f"the score {vote.score!r} is not from 0 to 1")
        reason = str(vote.reason)[:MAX_REASON].encode(errors="replace").decode()
        return Vote(
            str(vote.arc), str(vote.relation), bool(vote.inverse), float(vote.score), reason, bool(vote.inferred)
        )


def _called(point: EntryPoint) -> str:
    return f"the plug-in {point.name!r} ({point.value}{f', from {point.dist.name}' if point.dist else ''})"
