"""The material that each method needs, and that it reads. It is given no other, and no other makes it stale."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["corpus", "labels", "examples", "seeds", "known", "templates"]


@dataclass(frozen=True)
class Method:
    needs: tuple[Kind, ...]
    """Any one of these lets it try."""
    also_reads: tuple[Kind, ...]
    advice: str

    @property
    def reads(self) -> tuple[Kind, ...]:
        return self.needs + self.also_reads


_KNOWN = "there are no known facts; load a table with the columns head, relation and tail with `kbbuilder import FILE`"
METHODS = {
    "supervised": Method(
        ("labels",),
        ("examples", "corpus"),
        "there are no labelled sentences; give 20 or more by `kbbuilder review` or `kbbuilder import FILE`",
    ),
    "bootstrap": Method(
        ("seeds", "examples"),
        ("corpus",),
        'no relation has seeds or examples; add a few, as in seeds = [["Foxconn", "Apple"]]',
    ),
    "entailment": Method(
        ("templates",),
        ("corpus",),
        'no relation has a template; add one, as in templates = ["{head} supplies {tail}."]',
    ),
    "distant": Method(("known",), ("corpus",), _KNOWN),
    "universal": Method(("known",), ("corpus",), _KNOWN),
    "encoder": Method(
        ("labels",),
        ("examples", "corpus"),
        "there are no labelled sentences; load 200 or more with `kbbuilder import FILE`",
    ),
    "gnn": Method(
        ("labels", "known"),
        ("corpus",),
        "load 200 or more known facts or labelled sentences with `kbbuilder import FILE`,"
        " or set starter = true under [gnn]",
    ),
}
SLOW = frozenset({"encoder", "gnn"})
"""Training these takes minutes."""
