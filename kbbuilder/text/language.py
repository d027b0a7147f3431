"""Noticing a text that the pipeline cannot read. A refusal loses a document, so in any doubt the text passes."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from kbbuilder.records import Document
from kbbuilder.text.lexicon import word_set

SAMPLES = 5
SAMPLE_CHARS = 400
MIN_BYTES = 24
MIN_CONFIDENCE = 0.5
MAX_DOUBT = 0.0005
"""The most probability that the pipeline's own language may have in a text that is reported."""
MIN_ENGLISH_SHARE = 0.08

_WORD = re.compile(r"(?<![\w/.@-])[^\W\d_]+(?![\w/@]|\.\w)")
_ASIDE = re.compile(r'\([^()]{0,200}\)|["“][^"“”]{0,80}["”]')
_ONLY_ENGLISH = word_set("the and with that from which this were have has had his she they by been are it its who")
_NO_LANGUAGE = "zxx"


def language_problem(document: Document, pipeline: str) -> str | None:
    """Why this document should not be parsed with this pipeline, if it is clearly in another language."""
    expected = _language_of(pipeline)
    if expected is None or document.tags:
        return None
    # Names are foreign in any language, and so are asides and quoted titles. Only the other words count.
    words = [word for word in _WORD.findall(_ASIDE.sub(" ", _sample(document.text))) if not word[0].isupper()]
    sample = " ".join(words)
    if len(sample.encode()) < MIN_BYTES:
        return None
    # The identifier takes a second to load, which a corpus of plain English need never spend.
    if expected == "en" and sum(word in _ONLY_ENGLISH for word in words) >= MIN_ENGLISH_SHARE * len(words):
        return None
    ranked = _identifier().rank(sample)
    found, confidence = ranked[0]
    if found == _NO_LANGUAGE or confidence < MIN_CONFIDENCE or dict(ranked).get(expected, 1) > MAX_DOUBT:
        return None
    return (
        f'the text is in the language "{found}", but the pipeline reads "{expected}"; '
        "to load it, set pipeline under [text] to one for that language"
    )


def _sample(text: str) -> str:
    if len(text) <= SAMPLES * SAMPLE_CHARS:
        return text
    step = len(text) // SAMPLES
    return " ".join(text[start : start + SAMPLE_CHARS] for start in range(0, step * SAMPLES, step))


@cache
def _language_of(pipeline: str) -> str | None:
    """From a folder's meta.json, or a package's name. None for a multilingual pipeline, or where neither tells."""
    meta = Path(pipeline, "meta.json")
    try:
        code = str(json.loads(meta.read_bytes())["lang"])
    except (OSError, ValueError, KeyError):
        code = pipeline.partition("_")[0]
    return {"nb": "no", "xx": None}.get(code, code) if re.fullmatch("[a-z]{2}", code) else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
