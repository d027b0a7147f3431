"""Which stretches of a document are prose.

A line break either wraps a paragraph or ends one, and plain text does not say which. We judge as a reader does: by
the words on both sides, and by whether the line was full. Headings, titles, date lines and reference lists are left
out, unless they are all that the document has.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from kbbuilder.records import Document
from kbbuilder.text.lexicon import FUNCTION_WORDS, LEGAL_FORMS
from kbbuilder.text.view import Range, Ranges

MAX_WRAP_WIDTH = 200
MIN_WRAP_WIDTH = 20
USUAL_WRAP_WIDTH = 45
FULL_LINE = 0.75
"""The share of its neighbours' width that a wrapped line and the next word fill, whatever the typeface."""
MAX_HEADING_WORDS = 16
NEARBY = 6

BULLET = re.compile(r"(?:[-*+–>]\s|[•◦▪■●○‣·❏►✓█]+|\(?\d{1,2}[.)]\s(?=[A-Z]))\s*")
_BREAKS = "\n\r\f\v\x85\u2028\u2029"
_LINE = re.compile(rf"[^\s\ufeff](?:[^{_BREAKS}]*\S)?")
_BREAK = re.compile(rf"\r\n|[{_BREAKS}]")
_FURNITURE = re.compile(
    r"""\#{1,6}\s | ={2,}[^=]+=+$ | [-=_*~\s]{3,}$
    | (?:\[\d+\]\s*)?(?:https?://\S+$ | www\.\S+$ | ISBN\b | doi:) | \[\d+\]\s*\[[^\]]*\]$ | \[\d+\]\s+\S+$
    | (?:©|Copyright\s+(?:©|\(c\)|\d{4})).{0,150}$""",
    re.VERBOSE,
)
_BYLINE = re.compile(
    r"(?:By|BY|Written by|Posted|Published|Updated|Last updated)\b:?(?:\s+(?:[A-Z\d|]\S*+|and|on|at|by))+"
)
_FULL_STOP = re.compile(r"""[.!?…。][\s"'”’»)\]]*(?:\[[^\[\]]{1,30}\]\s*)*$""")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?] +[A-Z]")
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|works|lives|owns|belongs|employs)\b|\w (?!and\b)[a-z]{2,}ed [A-Za-z]"
    r"|\b[A-Z]\w*\.? (?:bought|sold|led|ran|left|met|won|wrote|built|runs|leads|heads|chairs|joins|buys|sells) [A-Z]"
)
_STATEMENT = re.compile(
    r"(?:The [a-z]+ |(?:[A-Z][\w.&-]* ){1,4})(?:[a-z]{2,}(?:s|ed)|is|had|bought|sold|led|ran|left|met|won|wrote) "
)
_COPULAS = ("is", "was")


class _Line(NamedTuple):
    start: int
    end: int
    text: str


def passages(document: Document, given: Ranges) -> list[Range]:
    """The paragraphs and list items to read, in order. One that holds a given mention is always read."""
    blocks = [list(_paragraphs(document.text, block, given)) for block in _blocks(document)]
    content = [line for block in blocks for line in block if not _FURNITURE.match(line.text)]
    has_prose = any(map(_is_prose, content))
    title = (document.title or "").replace("_", " ").casefold().split()
    kept = []
    for block in blocks:
        in_list = sum(not _is_prose(line) and not _is_title_case(line.text) for line in block) > 1
        for line in block:
            if given.touching(line.start, line.end):
                wanted = True
            elif _FURNITURE.match(line.text):
                wanted = not content and line.text.startswith("#")
            elif len(content) == 1:
                wanted = True
            elif _is_label(line.text, title if line is content[0] else []):
                wanted = False
            elif _is_prose(line) or BULLET.match(line.text) or (line is not content[0] and _VERB.search(line.text)):
                wanted = True
            elif _is_title_case(line.text):
                wanted = not has_prose and (line is not content[0] or len(block) > 1)
            else:
                wanted = not has_prose or in_list
            if wanted:
                kept.append((line.start, line.end))
    return kept


def _blocks(document: Document) -> Iterator[list[_Line]]:
    """Runs of lines with no blank line between them. A page break does not end a run."""
    block: list[_Line] = []
    for found in _LINE.finditer(document.text):
        if block and len(_BREAK.findall(document.text, block[-1].end, found.start())) > 1:
            page = bisect_left(document.pages, block[-1].end)
            if page == len(document.pages) or document.pages[page] > found.start():
                yield block
                block = []
        block.append(_Line(*found.span(), found.group()))
    if block:
        yield block


def _paragraphs(text: str, block: list[_Line], given: Ranges) -> Iterator[_Line]:
    first = 0
    for index, line in enumerate(block):
        last = index + 1 == len(block)
        if last or not (given.touching(line.end, block[index + 1].start) or _wraps(block, index, index > first)):
            start = block[first].start
            yield _Line(start, line.end, text[start : line.end])
            first = index + 1


def _wraps(block: list[_Line], index: int, continued: bool) -> bool:
    """Whether this line runs on into the next. `continued` says that the one before ran on into it."""
    line, following = block[index].text, block[index + 1].text
    if _FURNITURE.match(line) or _FURNITURE.match(following):
        return False
    last_word = line.rsplit(None, 1)[-1]
    if last_word in FUNCTION_WORDS:
        return not following.startswith(("- ", "* ", "•"))
    if BULLET.match(following) and (not continued or following[0] not in "-–" or _ends_sentence(line)):
        return False
    if line[-1] in ",-\xad\u2010\x02\ufffe(&":
        return True
    if following[0].islower() and following.split(None, 1)[0].islower():
        # In notes typed with neither capitals nor full stops, a small letter shows nothing.
        return not all(
            each.text[:MAX_WRAP_WIDTH].islower() and not _ends_sentence(each.text) for each in (block[0], block[-1])
        )
    nearby = [other.text for other in block[max(0, index - NEARBY) : index + NEARBY]]
    width = max(map(len, nearby))
    filled = len(line) + 1 + len(following.split(None, 1)[0])
    if not MIN_WRAP_WIDTH <= width <= MAX_WRAP_WIDTH or filled < FULL_LINE * width:
        return False
    if _INNER_STOP.search(f"{line[-4:]} A") and _is_title_case(following):
        return False
    if continued:
        return True
    if _are_statements(block, index, width):
        return False
    if _is_title_case(line) and not _ends_sentence(line):
        # Either a heading or a long name. A name is followed by the rest of its sentence, not by a new one.
        return filled > width and following.split(None, 1)[0].lower() not in FUNCTION_WORDS and len(nearby) > 2
    return any(_ends_sentence(other.text) or _INNER_STOP.search(other.text) for other in block[index : index + NEARBY])


def _are_statements(block: list[_Line], index: int, width: int) -> bool:
    """Whether this line and the next each start a sentence, in lines too short or too many for that to be chance."""
    if not _STATEMENT.match(block[index].text) or not _STATEMENT.match(block[index + 1].text):
        return False
    around = block[max(0, index - 1) : index + 3]
    return width < USUAL_WRAP_WIDTH or sum(bool(_STATEMENT.match(line.text)) for line in around) > 2


def _is_label(text: str, title: list[str]) -> bool:
    """Whether a line is a byline, or the document's title over again."""
    if text.endswith(".") or len(text) > 2 * MAX_WRAP_WIDTH:
        return False
    return text.casefold().split() == title or _BYLINE.fullmatch(text) is not None


def _ends_sentence(text: str) -> bool:
    return _FULL_STOP.search(text[-120:]) is not None


def _is_prose(line: _Line) -> bool:
    words = line.text.split(None, MAX_HEADING_WORDS)
    if len(words) > MAX_HEADING_WORDS or _INNER_STOP.search(line.text):
        return True
    if _is_title_case(line.text) and (words[-1].lower().rstrip(".") in LEGAL_FORMS or line.text[-1] == "?"):
        return False
    return _ends_sentence(line.text) or (line.text[-1] in ":;" and not _is_title_case(line.text))


def _is_title_case(text: str) -> bool:
    words = text[:400].split()
    return not any(
        word in _COPULAS or (word[0].islower() and len(word) > 3 and word not in FUNCTION_WORDS) for word in words
    )
