"""Noticing the sentences that the pipeline cannot read. One that is passed over is lost, so in any doubt it is read.

One sentence is little to go by. So neighbours that are not plainly in the pipeline's language are judged together, and
once that has shown a document to hold another language, each sentence only has to be nearer to one than to the other.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from kbbuilder.records import Document
from kbbuilder.records.parses import ENGLISH, Unread
from kbbuilder.records.wording import word_set
from kbbuilder.text.pieces import Piece

MIN_BYTES = 24
SAMPLE_CHARS = 1000
MIN_CONFIDENCE = 0.5
MAX_DOUBT = 0.0005
"""The most probability that the pipeline's own language may have in a text that is reported."""
MIN_ODDS = 3
"""How much likelier than the pipeline's a language of the same document must be, for a sentence to be in it."""
MIN_ENGLISH_SHARE = 0.08
LISTED = 5
QUOTED_CHARS = 40

_WORD = re.compile(r"(?<![\w/.@-])[^\W\d_]+(?![\w/@]|\.\w)")
_ASIDE = re.compile(r'\([^()]{0,200}\)|"[^"]{0,80}"|«[^«»]{0,80}»')
_ONLY_ENGLISH = word_set(
    """the and with that from which this were have has had his she they been are it its who said says would not their
    there but about after than more you our other when what"""
)
_NO_LANGUAGE = "zxx"
_CODES = {"nb": "no"}
"""Where the identifier's code is not spaCy's."""


def readable(document: Document, pieces: Sequence[Piece], language: str) -> tuple[Sequence[Piece], list[Unread]]:
    """The pieces to parse with a pipeline for this language, and the stretches that are left: maybe the whole."""
    own = _CODES.get(language, language)
    samples = list(_samples(pieces, own))
    others = sorted({other for run in _runs(samples, own) if (other := _other_language(run, own))})
    if not others:
        return pieces, []
    found = [_nearest(sample, own, others) for sample in samples]
    # A sentence of nothing but names goes with the sentences around it.
    for index in range(1, len(found)):
        if samples[index] == "" and pieces[index].view is pieces[index - 1].view:
            found[index] = found[index - 1]
    if not any(each == own and sample != "" for each, sample in zip(found, samples, strict=True)):
        return [], [Unread(0, len(document.text), max(others, key=found.count))]
    kept, unread = list[Piece](), list[Unread]()
    for other, group in groupby(zip(found, pieces, strict=True), key=lambda pair: pair[0]):
        run = [piece for _, piece in group]
        if other == own:
            kept += run
        else:
            unread.append(Unread(run[0].source(0, 1)[0], run[-1].source(0, len(run[-1].text))[1], other))
    return kept, unread


def unread_reason(document: Document, unread: Sequence[Unread], language: str) -> str:
    found = " and ".join(sorted({f'"{each.language}"' for each in unread}))
    cause = f'is in the language {found}, but the pipeline reads "{language}"'
    if unread[0].covers(document.text):
        return f"the text {cause}"
    places = ", ".join(_place(document, each) for each in unread[:LISTED])
    more = f" and {len(unread) - LISTED:,} more places" if len(unread) > LISTED else ""
    return f"the text at {places}{more} {cause}, so it was left unread. The rest was read"


def _place(document: Document, unread: Unread) -> str:
    page = document.page_at(unread.start)
    opening = " ".join(document.text[unread.start : min(unread.end, unread.start + QUOTED_CHARS)].split())
    return f"page {page} (“{opening}…”)" if page else f"character {unread.start:,} (“{opening}…”)"


def _samples(pieces: Sequence[Piece], own: str) -> Iterator[str | None]:
    """The words that tell each piece's language, or None where it is plainly English and so is the pipeline.

    Names are foreign in any language, and so are asides and short quotations. Only the other words count.
    """
    for _, group in groupby(pieces, key=lambda piece: id(piece.view)):
        paragraph = list(group)
        text = _ASIDE.sub(lambda found: " " * len(found[0]), paragraph[0].view.text)
        for piece in paragraph:
            words = _WORD.findall(text, piece.offset, piece.offset + len(piece.text))
            small = [word for word in words if not word[0].isupper()]
            # The identifier takes a second to load, which a corpus of plain English need never spend.
            english = sum(word in _ONLY_ENGLISH or (len(word) > 5 and word.endswith("ed")) for word in small)
            english += bool(words) and words[0].lower() in _ONLY_ENGLISH
            is_plain = own == ENGLISH and english >= max(1, MIN_ENGLISH_SHARE * len(small))
            yield None if is_plain else " ".join(small)[:SAMPLE_CHARS]


def _runs(samples: Sequence[str | None], own: str) -> Iterator[str]:
    """The words of each run of sentences that are not shown to be in the pipeline's language, a sample at a time."""
    run = ""
    for sample in samples:
        if (
            sample is None
            or (_is_enough(sample) and next(iter(_chances(sample))) == own)
            or len(run := f"{run} {sample}".strip()) >= SAMPLE_CHARS
        ):
            yield run
            run = ""
    yield run


def _is_enough(words: str) -> bool:
    return len(" ".join({*words.split()}).encode(errors="replace")) >= MIN_BYTES


def _other_language(words: str, own: str) -> str | None:
    if not _is_enough(words):
        return None
    chances = _chances(words)
    found = next(iter(chances))
    is_clear = found != _NO_LANGUAGE and chances[found] >= MIN_CONFIDENCE and chances.get(own, 1) <= MAX_DOUBT
    return found if is_clear else None


def _nearest(words: str | None, own: str, others: Sequence[str]) -> str:
    if not words:
        return own
    chances = _chances(words)
    other = max(others, key=chances.__getitem__)
    return other if chances[other] >= MIN_ODDS * chances[own] else own


def _chances(words: str) -> dict[str, float]:
    """By language, the likeliest first."""
    return dict(_identifier().rank(f" {words} "))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
