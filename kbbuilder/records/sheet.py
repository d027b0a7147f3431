"""A question as a row of a spreadsheet.

Spreadsheets rewrite text: line ends, what looks like a date, whatever an encoding lacks. So the whole question travels
in one cell of plain ASCII, its key, and the other cells are only for the reader.
"""

import base64
import zlib

import msgspec

from kbbuilder.errors import InputError
from kbbuilder.records.review import Question, are_spans

COLUMNS = ("answer", "claim", "sentence", "relation", "document", "key")
MAX_CELL = 32_767
"""Excel's limit."""
_PREFIX = "kb1"
_MAX_UNPACKED = 1_000_000


def shown(question: Question) -> dict[str, str]:
    """
    >>> cells = shown(Question("Acme bought Borex.", (12, 17), (0, 4), "owned_by", "ORG", "ORG", "news"))
    >>> cells["claim"], cells["sentence"]
    ('[Borex] owned_by [Acme]', '[[Acme]] bought [[Borex]].')
    """
    head, tail = question.ends
    cells = {
        "claim": f"[{head}] {question.relation} [{tail}]",
        "sentence": "".join(f"[[{text}]]" if role else text for text, role in question.pieces()),
        "relation": question.relation,
        "document": question.document,
    }
    return {column: " ".join(text.split()) for column, text in cells.items()}


def key_of(question: Question) -> str:
    return _PREFIX + base64.urlsafe_b64encode(zlib.compress(msgspec.json.encode(question), 9)).decode().rstrip("=")


def question_of(key: str) -> Question:
    """zlib's checksum catches a key that was cut or changed."""
    unpacker = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(key.removeprefix(_PREFIX) + "===")
        question = msgspec.json.decode(unpacker.decompress(packed, _MAX_UNPACKED), type=Question)
        if unpacker.eof and are_spans(question.sentence, question.head, question.tail):
            return question
    except (ValueError, zlib.error, msgspec.MsgspecError):
        pass
    raise InputError("its key is missing or damaged; copy it from the file as it was written, or delete the row")
