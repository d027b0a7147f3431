"""The parsing that worker processes do. One document that cannot be parsed costs no other."""

from collections.abc import Sequence

from kbbuilder.errors import KbError, ModelError
from kbbuilder.records import Document, Refusal
from kbbuilder.records.parses import ENGLISH
from kbbuilder.records.stored import Parsed
from kbbuilder.runtime.models import PLAIN_TEXT, Models
from kbbuilder.text import language_of, unread_reason


def parse_new(models: Models, documents: Sequence[Document]) -> list[Parsed | Refusal]:
    """A document that is partly in another language gives its parse and a refusal. One that is wholly so, no parse."""
    results = parse(models, documents)
    return [*(result for result in results if not _is_unread(result)), *left_unread(models, results)]


def _is_unread(result: Parsed | Refusal) -> bool:
    return isinstance(result, Parsed) and any(each.covers(result.document.text) for each in result.parse.unread)


def left_unread(models: Models, results: Sequence[Parsed | Refusal]) -> list[Refusal]:
    return [
        Refusal.of(each.document, unread_reason(each.document, each.parse.unread, language_of(models.pipeline)))
        for each in results
        if isinstance(each, Parsed) and each.parse.unread
    ]


def unchecked_facts(models: Models) -> list[Refusal]:
    """Why the extractors' votes make no facts, if the pipeline is not for English."""
    language = language_of(models.pipeline)
    reason = (
        f'the pipeline reads "{language}", and kbbuilder can tell a fact from a denial or a plan only in English, '
        "so it publishes no facts but those that you confirm or import. Entities and arcs are still built. "
        "For facts, set pipeline under [text] to an English one"
    )
    return [] if language == ENGLISH else [Refusal(models.config.text.pipeline, reason)]


def parse(models: Models, documents: Sequence[Document]) -> list[Parsed | Refusal]:
    try:
        parses = models.analyse(documents)
    except KbError:
        raise
    except Exception as error:
        _check_parser(models)
        if len(documents) == 1:
            return [Refusal.of(documents[0], f"the parser failed on it: {error!r}")]
        return [result for document in documents for result in parse(models, [document])]
    return [Parsed(*pair, models.analysis_version) for pair in zip(documents, parses, strict=True)]


def _check_parser(models: Models) -> None:
    """Before a document is blamed."""
    try:
        models.analyse([Document.of_text(PLAIN_TEXT)])
    except Exception as error:
        raise ModelError(f"the spaCy pipeline fails on any text: {error!r}") from error
