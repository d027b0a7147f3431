"""The one shape that rules and models share. Extractors take records and return votes; they never see a database."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from kbbuilder.config import Config
from kbbuilder.records import Arc, Document, Neighbourhood, Parse, Vote


@dataclass(frozen=True)
class Context:
    """What an extractor is made from."""

    config: Config
    models: Path
    """The knowledge base's folder of trained models."""
    analyse: Callable[[Sequence[Document]], list[Parse]]
    """Parses texts as ingestion would. The first call loads spaCy."""
    analysis_version: str
    """Changes whenever `analyse` could give another answer."""
    word_vectors: Callable[[], Path | None] = lambda: None
    """The folder of the spaCy vocabulary that `training.word_vectors` names. The first call may fetch it."""


class Extractor(Protocol):
    """Making one is cheap and raises `IdleError` if it has nothing to work from. Weights load at the first vote."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """A short hash of everything that its votes depend on. A change sends every document back to pending."""

    @property
    def reads_neighbours(self) -> bool:
        """Whether `vote` looks at the neighbourhood. If not, it is given an empty one."""

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterable[Vote]:
        """At most one stated and one inferred vote for each arc, relation and direction, whatever the batch."""
