"""The parsing that worker processes do. One document that cannot be parsed costs no other."""

from collections.abc import Sequence

from kbbuilder.errors import KbError, ModelError
from kbbuilder.records import Document, Refusal
from kbbuilder.records.stored import Parsed
from kbbuilder.runtime.models import PLAIN_TEXT, Models
from kbbuilder.text import language_problem


def parse_new(models: Models, documents: Sequence[Document]) -> list[Parsed | Refusal]:
    problems = {document.kb_id: language_problem(document, models.pipeline) for document in documents}
    foreign = [Refusal.of(document, problem) for document in documents if (problem := problems[document.kb_id])]
    return [*parse(models, [document for document in documents if not problems[document.kb_id]]), *foreign]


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
