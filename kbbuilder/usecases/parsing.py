"""The parsing that worker processes do. One document that cannot be parsed costs no other."""

from collections.abc import Sequence

from kbbuilder.errors import KbError, ModelError
from kbbuilder.records import Document, Refusal
from kbbuilder.records.stored import Parsed
from kbbuilder.text import language_problem
from kbbuilder.usecases.toolkit import Toolkit

PLAIN_TEXT = "Ada Roe founded Roe Instruments in Oslo."


def parse_new(toolkit: Toolkit, documents: Sequence[Document]) -> list[Parsed | Refusal]:
    problems = {document.kb_id: language_problem(document, toolkit.pipeline) for document in documents}
    foreign = [refusal(document, problem) for document in documents if (problem := problems[document.kb_id])]
    return [*parse(toolkit, [document for document in documents if not problems[document.kb_id]]), *foreign]


def parse(toolkit: Toolkit, documents: Sequence[Document]) -> list[Parsed | Refusal]:
    try:
        parses = toolkit.analyse(documents)
    except KbError:
        raise
    except Exception as error:
        _check_parser(toolkit)
        if len(documents) == 1:
            return [refusal(documents[0], f"the parser failed on it: {error!r}")]
        return [result for document in documents for result in parse(toolkit, [document])]
    return [Parsed(*pair, toolkit.analysis_version) for pair in zip(documents, parses, strict=True)]


def _check_parser(toolkit: Toolkit) -> None:
    """Before a document is blamed."""
    try:
        toolkit.analyse([Document.of_text(PLAIN_TEXT)])
    except Exception as error:
        raise ModelError(f"the spaCy pipeline fails on any text: {error!r}") from error


def refusal(document: Document, reason: str) -> Refusal:
    return Refusal(document.source, reason, None if document.id == document.source else document.id, document.kb_id)
