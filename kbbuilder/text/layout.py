"""Which stretches of a document are prose.

A line break either wraps a paragraph or ends one, and plain text does not say which. We judge as a reader does: by
the words on both sides, and by whether the line was full. Headings, titles, date lines and reference lists are left
out, unless they are all that the document has.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kbbuilder.english.lexicon import FUNCTION_WORDS, LEGAL_FORMS, OPENERS
from kbbuilder.records import Document
from kbbuilder.text import lines
from kbbuilder.text.lines import BULLET, MARKER, Line
from kbbuilder.text.lists import lead_ins
from kbbuilder.text.view import Range, Ranges
from kbbuilder.text.wrapped_names import WrappedNames

MAX_WRAP_WIDTH = 200
MIN_WRAP_WIDTH = 20
USUAL_WRAP_WIDTH = 45
MAIL_WIDTH = 65
FULL_LINE = 0.75
"""The share of its neighbours' width that a wrapped line and the next word fill, whatever the typeface."""
MAX_HEADING_WORDS = 16
NEARBY = 6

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
_REST_OF_NAME = re.compile(r"[A-Z]\w+(?:, (?:who|which)| (?:in|for|on|at|after|before|since|last)) ")
_WORD_OR_YEAR = re.compile(r"[^\W\d]{2}|(?<![\d,.$])(?:1[5-9]|20)\d\d\b")
_COPULAS = ("is", "was")


class Passage(NamedTuple):
    start: int
    end: int
    lead_ins: tuple[Range, ...]
    """For an item of a list, the paragraph before that list and before each list around it, whether read or not."""


def passages(document: Document, given: Ranges, is_common_word: Callable[[str], bool]) -> list[Passage]:
    """The paragraphs and list items to read, in order. One that holds a given mention is always read."""
    names = WrappedNames(document.text, is_common_word)
    blocks = [list(_paragraphs(document.text, block, given, names)) for block in lines.blocks(document)]
    before = {line.start: tuple(each[:2] for each in found) for line, found in lead_ins(blocks) if found}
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
            elif lines.headers(line.text):
                wanted = sum(map(_may_name, line.text.split("; "))) > 1 or _ends_sentence(line.text)
            elif line.start in before:
                wanted = True
            elif _is_label(line.text, title if line is content[0] else []):
                wanted = False
            elif _is_prose(line) or MARKER.match(line.text) or (line is not content[0] and _VERB.search(line.text)):
                wanted = True
            elif _is_title_case(line.text):
                wanted = not has_prose and (line is not content[0] or len(block) > 1)
            else:
                wanted = not has_prose or in_list
            if wanted:
                kept.append(Passage(line.start, line.end, before.get(line.start, ())))
    return kept


def _paragraphs(text: str, block: list[Line], given: Ranges, names: WrappedNames) -> Iterator[Line]:
    first = 0
    for index, line in enumerate(block):
        if index + 1 < len(block):
            following = block[index + 1]
            if given.touching(line.end, following.start) or _wraps(block, index, index > first):
                continue
            if index == first and line.quoting == following.quoting and names.runs_on(line.text, following.text):
                continue
        yield block[first]._replace(end=line.end, text=text[block[first].start : line.end])
        first = index + 1


def _wraps(block: list[Line], index: int, continued: bool) -> bool:
    """Whether this line runs on into the next. `continued` says that the one before ran on into it."""
    line, following = block[index].text, block[index + 1].text
    if _FURNITURE.match(line) or _FURNITURE.match(following):
        return False
    # A mail program that wraps a quoted line again may leave the overflow with fewer marks.
    if block[index].quoting != block[index + 1].quoting and not _overflows(block, index):
        return False
    if MARKER.match(following) and (line[-1] in ":;" or line.endswith(("; and", "; or")) or _are_items(block, index)):
        return False
    one, other = (line, following) if line[-1] == ":" else (following, line)
    if one[-1] == ":" and following[0].isupper() and _ends_sentence(other):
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
    if block[index].quoting < block[index + 1].quoting:
        return True
    if _is_cut_in_a_name(line, following):
        return True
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


def _is_cut_in_a_name(line: str, following: str) -> bool:
    """Whether a clause stops at a capitalised word, and the next line starts as no sentence would: "Freight in"."""
    rest = _REST_OF_NAME.match(following)
    if not rest or following.split()[0] in OPENERS or not _ends_sentence(following):
        return False
    return line[-1].isalpha() and line.split()[-1].istitle() and _VERB.search(line[-MAX_WRAP_WIDTH:]) is not None


def _overflows(block: list[Line], index: int) -> bool:
    """Whether this line or the next is the last few words of the line before it, which is quoted more deeply."""
    at = index if block[index].quoting < block[index + 1].quoting else index + 1
    if not at or _ends_sentence(block[index].text) or block[index].text[-1] == ":":
        return False
    full, rest = block[at - 1], block[at]
    resumes = any(line.quoting == full.quoting for line in block[at + 1 : at + 2])
    is_full = len(full.text) >= (USUAL_WRAP_WIDTH if resumes else MAIL_WIDTH) and not _ends_sentence(full.text)
    return is_full and full.quoting > rest.quoting and len(rest.text) <= MIN_WRAP_WIDTH


def _are_items(block: list[Line], index: int) -> bool:
    """Whether the line after this one has a marker that another near it matches, so that it is no chance."""
    return sum(bool(MARKER.match(line.text)) for line in block[max(0, index - 1) : index + 3]) > 1 and (
        block[index + 1].text[0] not in "-–"
    )


def _are_statements(block: list[Line], index: int, width: int) -> bool:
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


def _may_name(field: str) -> bool:
    """Whether a field of a table's row holds more than a figure."""
    return _WORD_OR_YEAR.search(field.rpartition(": ")[2]) is not None


def _ends_sentence(text: str) -> bool:
    return _FULL_STOP.search(text[-120:]) is not None


def _is_prose(line: Line) -> bool:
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
