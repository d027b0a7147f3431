"""The material that each method needs, and that it reads. It is given no other, and no other makes it stale."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from kbbuilder.config import Config

Kind = Literal["corpus", "labels", "examples", "negative_examples", "seeds", "known", "templates"]


@dataclass(frozen=True)
class Method:
    needs: tuple[Kind, ...]
    """Any one of these lets it try."""
    also_reads: tuple[Kind, ...]
    advice: str
    is_slow: bool = False
    """Training it takes minutes."""
    is_on_trial: bool = False
    """Its votes count beside other extractors' only where held-out labels show that they help."""
    settings: Callable[[Config], object] = lambda _: None
    """Those of its own that its model depends on."""

    @property
    def reads(self) -> tuple[Kind, ...]:
        return self.needs + self.also_reads


_KNOWN = "there are no known facts; load a table with the columns head, relation and tail with `kbbuilder import FILE`"
METHODS = {
    "supervised": Method(
        ("labels",),
        ("examples", "negative_examples", "corpus"),
        "there are no labelled sentences; give 20 or more by `kbbuilder review` or `kbbuilder import FILE`",
    ),
    "bootstrap": Method(
        ("seeds", "examples"),
        ("negative_examples", "corpus"),
        'no relation has seeds or examples; add a few, as in seeds = [["Foxconn", "Apple"]]',
    ),
    "entailment": Method(
        ("templates",),
        ("negative_examples", "corpus"),
        'no relation has a template; add one, as in templates = ["{head} supplies {tail}."]',
    ),
    "distant": Method(("known",), ("negative_examples", "corpus"), _KNOWN),
    "universal": Method(("known",), ("negative_examples", "corpus"), _KNOWN),
    "encoder": Method(
        ("labels",),
        ("examples", "corpus"),
        "there are no labelled sentences; load 200 or more with `kbbuilder import FILE`",
        is_slow=True,
    ),
    "gnn": Method(
        ("labels", "known"),
        ("corpus",),
        "load 200 or more known facts or labelled sentences with `kbbuilder import FILE`",
        is_slow=True,
        is_on_trial=True,
        settings=lambda config: config.gnn.rounds,
    ),
}
SLOW = frozenset(name for name, method in METHODS.items() if method.is_slow)
