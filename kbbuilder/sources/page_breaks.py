"""Mends the sentences of a web page or Markdown file that was converted from print, as filings and reports are."""

import re
from collections import Counter
from collections.abc import Sequence

from kbbuilder.sources.blocks import Block, is_label
from kbbuilder.sources.page_numbers import PAGE_NUMBER, ends_sentence, old_page_breaks

_MARGIN_BLOCKS = 3
_MAX_HEADER_CHARS = 120
_MIN_REPEATS = 3


def across_pages(blocks: Sequence[Block]) -> list[Block]:
    """The blocks without page numbers and running headers, and with each sentence that a page break cut made whole."""
    margins = _margins(blocks) | old_page_breaks([block.text if _is_running_text(block) else "" for block in blocks])
    kept: list[Block] = []
    rests: list[str] = []
    is_new_page = False
    for index, block in enumerate(blocks):
        is_new_page |= block.after_page_break
        is_cut = bool(kept) and _is_unfinished(kept[-1], rests[-1] if rests else kept[-1].text)
        if index in margins or (is_cut and _is_stray_number(blocks, index)):
            is_new_page = True
            continue
        if is_new_page and is_cut and _continues(kept[-1], block):
            rests.append(block.text)
        else:
            _complete(kept, rests)
            kept.append(block)
        is_new_page = False
    _complete(kept, rests)
    return kept


def _complete(kept: list[Block], rests: list[str]) -> None:
    if rests:
        kept[-1].text = " ".join([kept[-1].text, *rests])
        rests.clear()


def _margins(blocks: Sequence[Block]) -> set[int]:
    """The numbers next to page breaks, and the short lines that are next to most of them."""
    breaks = [index for index, block in enumerate(blocks) if block.after_page_break]
    sides = [range(index, min(index + _MARGIN_BLOCKS, len(blocks))) for index in breaks]
    sides += [range(index - 1, max(index - 1 - _MARGIN_BLOCKS, -1), -1) for index in breaks]
    forms = {
        index: re.sub(r"\d+", "0", blocks[index].text)
        for side in sides
        for index in side
        if _could_be_header(blocks[index])
    }
    repeats = Counter(forms.values())
    margins = set()
    for side in sides:
        for index in side:
            block = blocks[index]
            is_running = index in forms and repeats[forms[index]] >= max(_MIN_REPEATS, len(breaks) / 2)
            if not (is_running or _is_number(block) or block.text.lower() == "table of contents"):
                break
            margins.add(index)
    return margins


def _could_be_header(block: Block) -> bool:
    is_sentence = ends_sentence(block.text) and any(word.islower() for word in block.text.split())
    return len(block.text) <= _MAX_HEADER_CHARS and is_label(block.text) and not (block.is_heading or is_sentence)


def _is_number(block: Block) -> bool:
    number = re.sub("^[A-Z]-", "", block.text)  # The pages of an appendix have its letter.
    return not block.is_heading and not block.list_level and bool(PAGE_NUMBER.fullmatch(number))


def _is_stray_number(blocks: Sequence[Block], index: int) -> bool:
    """A number between two paragraphs is a page's even where no break is marked."""
    return (
        _is_number(blocks[index]) and index + 1 < len(blocks) and all(map(_is_running_text, blocks[index : index + 2]))
    )


def _is_running_text(block: Block) -> bool:
    return not block.is_heading and block.element.tag not in ("td", "th", "dt", "dd", "caption", "figcaption")


def _is_unfinished(block: Block, text: str) -> bool:
    if not _is_running_text(block) or ends_sentence(text):
        return False
    return not is_label(text) or text[-40:].split()[-1].islower()


def _continues(before: Block, block: Block) -> bool:
    is_item = block.list_level and not block.text[0].islower()
    is_title = is_label(block.text) and not ends_sentence(block.text)
    is_alike = (before.quote_level, before.is_note) == (block.quote_level, block.is_note)
    return _is_running_text(block) and is_alike and not is_item and not is_title
