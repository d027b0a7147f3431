"""Finds teasers for other stories: a linked headline and a few lines. Read as the article, they would take its date.

An article can list things in the same form, so the form alone is not enough. A teaser also lies outside the article's
own element, or breaks off, or stands under a heading such as "Related".
"""

import re
from collections.abc import Sequence
from typing import Any

from kbbuilder.sources.blocks import Block, is_label
from kbbuilder.sources.page_numbers import ends_sentence

_MAX_BLOCKS = 5
_MAX_CHARS = 700
_MAX_CAPTION_WORDS = 16
_BREAKS_OFF = re.compile(r"(?:(?:…|\.\.\.)\]?|(?:read|see) more|continue reading|full story)\W{0,3}$", re.IGNORECASE)
_OTHER_STORIES = re.compile(
    r"(?:related|more|other|latest|recent|top|recommended|popular|trending)"
    r"(?: (?:stories|articles|news|posts|coverage|content|reading|headlines))?:?"
    r"|(?:more (?:from|on|in)|most (?:read|popular|viewed)|read (?:more|next|also)|you m\w+ (?:also )?like)\b.{0,40}",
    re.IGNORECASE,
)


def without_teasers(blocks: Sequence[Block], headline: Block | None) -> list[Block]:
    """A page that has nothing but teasers keeps them."""
    cards = _cards(blocks, headline)
    in_cards = {index for card in cards for index in card}
    own = [block for index, block in enumerate(blocks) if index not in in_cards and _is_sentences(block)]
    if not own:
        return list(blocks)
    article = _article_element(own, headline)
    teasers: set[int] = set()
    is_announced, previous_end = False, -1
    for card in cards:
        is_announced &= card.start == previous_end
        if card.start and _OTHER_STORIES.fullmatch(blocks[card.start - 1].text):
            is_announced = True
            teasers.add(card.start - 1)
        is_outside = article not in blocks[card.start].element.iterancestors()
        if is_announced or is_outside or any(_breaks_off(blocks[index]) for index in card):
            teasers.update(card)
        previous_end = card.stop
    return [block for index, block in enumerate(blocks) if index not in teasers]


def _cards(blocks: Sequence[Block], headline: Block | None) -> list[range]:
    """The runs of blocks that have a teaser's form."""
    cards: list[range] = []
    for start, first in enumerate(blocks):
        if not first.linked or first is headline or first.is_note or (cards and start < cards[-1].stop):
            continue
        if not first.is_link:
            if _BREAKS_OFF.search(first.text[-30:]) and len(first.text) <= _MAX_CHARS:
                cards.append(range(start, start + 1))
        elif first.is_heading or " " in first.text:
            card = _card(blocks, start)
            if card and not any(blocks[index] is headline for index in card):
                cards.append(card)
    return cards


def _card(blocks: Sequence[Block], start: int) -> range | None:
    """A linked title and what follows it in the same box, if that is short and the box holds no text before it."""
    first = blocks[start]
    if start + 1 == len(blocks):
        return None
    box = _common_element(first, blocks[start + 1])
    has_own_box = not start or not _is_in(blocks[start - 1], box) or not _is_sentences(blocks[start - 1])
    stop = start + 1
    while stop < len(blocks) and _is_in(blocks[stop], box) and not blocks[stop].is_heading:
        stop += 1
        if stop - start > _MAX_BLOCKS:
            return None
    is_short = sum(len(block.text) for block in blocks[start:stop]) <= _MAX_CHARS
    return range(start, stop) if is_short and (has_own_box or first.is_heading) else None


def _article_element(own: Sequence[Block], headline: Block | None) -> Any:
    """The smallest element that holds the headline and the longest paragraph."""
    longest = max(own, key=lambda block: len(block.text))
    element = _common_element(headline, longest) if headline else longest.element
    return element.getparent() if element.tag == "p" else element


def _common_element(one: Block, other: Block) -> Any:
    around = {other.element, *other.element.iterancestors()}
    return next(element for element in (one.element, *one.element.iterancestors()) if element in around)


def _is_in(block: Block, box: Any) -> bool:
    return block.element is box or box in block.element.iterancestors()


def _is_sentences(block: Block) -> bool:
    return not block.is_heading and not block.is_link and ends_sentence(block.text) and not is_label(block.text)


def _breaks_off(block: Block) -> bool:
    is_cut = not ends_sentence(block.text) and block.text.count(" ") >= _MAX_CAPTION_WORDS
    return not block.is_heading and (is_cut or bool(_BREAKS_OFF.search(block.text[-30:])))
