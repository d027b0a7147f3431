"""Turn documents into a knowledge base in Neo4j, with a sentence behind every fact."""

from typing import TYPE_CHECKING

from kbbuilder.errors import KbError

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase

__all__ = ["KbError", "KnowledgeBase"]


def __getattr__(name: str) -> object:
    """Import the API at first use, so that the server's small supervisor process does not carry it."""
    if name == "KnowledgeBase":
        from kbbuilder.api import KnowledgeBase

        return KnowledgeBase
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
