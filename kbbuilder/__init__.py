"""Turn documents into a knowledge base in Neo4j, with a sentence behind every fact."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# Dependencies read these when they are imported, and every module of ours, in any process, is imported after this one.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",  # ONNX Runtime stores a device id and queues usage events.
    HF_HUB_DISABLE_TELEMETRY="1",  # Hugging Face's client describes the machine's software in each request.
    DISABLE_SAFETENSORS_CONVERSION="1",  # transformers posts the name of a model that lacks safetensors to a service.
    RAY_USAGE_STATS_ENABLED="0",
)

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase
    from kbbuilder.config import Config
    from kbbuilder.errors import (
        ConfigError,
        DatabaseError,
        IdleError,
        InputError,
        KbError,
        ModelError,
        OutputError,
        ServerError,
        StoppedError,
        StrangerError,
        UsageError,
    )
    from kbbuilder.extractors.protocol import Context
    from kbbuilder.graph import Login
    from kbbuilder.records import Arc, Document, Mention, Neighbourhood, Refusal, Sentence, Vote
    from kbbuilder.records.answers import Answer, Passage
    from kbbuilder.records.discovery import Adoption, Cluster, PhrasedArc
    from kbbuilder.records.display import Table
    from kbbuilder.records.exported_lines import Written
    from kbbuilder.records.exports import ExportReport
    from kbbuilder.records.multigraph import GraphArc, Subgraph
    from kbbuilder.records.qualifiers import Amount, Period
    from kbbuilder.records.results import (
        BuildReport,
        EntitySummary,
        Evidence,
        Explanation,
        ExtractReport,
        Fact,
        FoundMention,
        ImportReport,
        IngestReport,
        Prediction,
        Status,
        Suggestion,
    )
    from kbbuilder.records.review import MentionQuestion, Precision, Question
    from kbbuilder.records.runs import Plan, Run
    from kbbuilder.records.search import SearchResult
    from kbbuilder.records.stored import Decision
    from kbbuilder.records.teaching import Evaluation, TrainReport
    from kbbuilder.sources import ReadOptions
    from kbbuilder.usecases.querying.multigraph import Multigraph
    from kbbuilder.usecases.review.mentions import MentionReview
    from kbbuilder.usecases.review.session import Review

__all__ = [
    "Adoption",
    "Amount",
    "Answer",
    "Arc",
    "BuildReport",
    "Cluster",
    "Config",
    "ConfigError",
    "Context",
    "DatabaseError",
    "Decision",
    "Document",
    "EntitySummary",
    "Evaluation",
    "Evidence",
    "Explanation",
    "ExportReport",
    "ExtractReport",
    "Fact",
    "FoundMention",
    "GraphArc",
    "IdleError",
    "ImportReport",
    "IngestReport",
    "InputError",
    "KbError",
    "KnowledgeBase",
    "Login",
    "Mention",
    "MentionQuestion",
    "MentionReview",
    "ModelError",
    "Multigraph",
    "Neighbourhood",
    "OutputError",
    "Passage",
    "Period",
    "PhrasedArc",
    "Plan",
    "Precision",
    "Prediction",
    "Question",
    "ReadOptions",
    "Refusal",
    "Review",
    "Run",
    "SearchResult",
    "Sentence",
    "ServerError",
    "Status",
    "StoppedError",
    "StrangerError",
    "Subgraph",
    "Suggestion",
    "Table",
    "TrainReport",
    "UsageError",
    "Vote",
    "Written",
]

_RECORDS = """answers discovery display exported_lines exports multigraph qualifiers results review runs search stored
    teaching"""
_HOMES = (
    "errors",
    "records",
    *(f"records.{name}" for name in _RECORDS.split()),
    *("config", "extractors.protocol", "graph", "sources"),
    *("usecases.querying.multigraph", "usecases.review.mentions", "usecases.review.session", "api"),
)
"""Between them, these define every public name. The quickest to import come first."""


def __getattr__(name: str) -> object:
    """Import a name at first use, so that `--help` and the server's small supervisor process do not carry it."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
