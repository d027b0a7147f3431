"""Learning an entity recogniser from tagged documents.

The model learns from the same cleaned sentences that it will be given, and starts from the base pipeline's own
recogniser, so that a few hundred sentences are enough. It is saved in spaCy's format, which holds no pickle.
"""

import logging
import random
import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from kbbuilder.errors import IdleError
from kbbuilder.records import UNKNOWN, Document, digest
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.held_out import HeldOutScore, Named, hold_out, score
from kbbuilder.text.pieces import Piece, pieces

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.training import Example

MIN_SENTENCES = 10
BATCH_SENTENCES = 8
DROPOUT = 0.2
EPOCHS = 10
MIN_UPDATES = 150
MAX_UPDATES = 4000
"""A small corpus is gone over more often than `EPOCHS` times and a large one less often, but at least twice."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class NerReport:
    types: tuple[str, ...]
    trained_on: int
    score: HeldOutScore


def train_ner(
    documents: Iterable[Document], pipeline: str, folder: Path, seed: int = 0, others: Collection[str] = ()
) -> NerReport:
    """Learn from the fully tagged documents, in whatever order, and put the model in `folder` in place of any there.

    `others` are the types that it leaves to another model.
    """
    taught, held_out = _sentences(documents, seed, others)
    if sum(bool(piece.given) for piece in taught + held_out) < MIN_SENTENCES:
        raise IdleError(
            f"learning to find entities takes at least {MIN_SENTENCES} different sentences with a tagged name; "
            "ingest text that is tagged as CoNLL IOB or as a spaCy DocBin"
        )
    from thinc.util import fix_random_seed

    from kbbuilder.text.pipeline import tokenise

    # thinc draws its weights and dropout masks from the global generators.
    fix_random_seed(seed)
    nlp, is_new = _starting_point(pipeline)
    training = [_example(nlp, piece) for piece in taught]
    types = sorted({each.type for each in _named(taught + held_out)})
    for kind in types:
        nlp.get_pipe("ner").add_label(kind)  # type: ignore[attr-defined]
    optimizer = nlp.initialize(lambda: training) if is_new else nlp.create_optimizer()  # type: ignore[no-untyped-call]
    batches = -(-len(training) // BATCH_SENTENCES)
    epochs = max(2, min(max(EPOCHS * batches, MIN_UPDATES), MAX_UPDATES) // batches)
    shuffler = random.Random(seed)
    for epoch in range(epochs):
        log.info("Learning entities: pass %d of %d over %d sentences", epoch + 1, epochs, len(training))
        shuffler.shuffle(training)
        for start in range(0, len(training), BATCH_SENTENCES):
            nlp.update(training[start : start + BATCH_SENTENCES], sgd=optimizer, drop=DROPOUT)
    read = nlp.pipe(tokenise(nlp, piece._replace(given=())) for piece in held_out)
    found = [
        Named(piece.text, each.start_char, each.end_char, each.label_)
        for piece, doc in zip(held_out, read, strict=True)
        for each in doc.ents
        if each.label_ in types
    ]
    nlp.meta["learned_types"] = types
    _save(nlp, folder)
    return NerReport(tuple(types), len(training), score(found, _named(held_out), _named(taught), len(held_out)))


def _sentences(documents: Iterable[Document], seed: int, others: Collection[str]) -> tuple[list[Piece], list[Piece]]:
    """Those to learn from, and those to measure on."""
    nothing = Gazetteer(())
    found = [
        (document.kb_id, piece._replace(given=[each for each in piece.given if each.type not in others]))
        for document in sorted(documents, key=lambda document: digest(seed, document.text))
        if document.fully_tagged
        for piece in pieces(document, nothing)
    ]
    taught, held_out = hold_out(found, lambda each: each[0], lambda each: each[1].text)
    return [piece for _, piece in taught], [piece for _, piece in held_out]


def _named(sentences: Iterable[Piece]) -> list[Named]:
    return [Named(piece.text, *each[:2], each.type or UNKNOWN) for piece in sentences for each in piece.given]


def _starting_point(pipeline: str) -> tuple["Language", bool]:
    """A pipeline of one recogniser, and whether that is untrained because the base has none that stands alone."""
    import spacy

    from kbbuilder.text.pipeline import load

    base = load(pipeline)
    if "ner" in base.pipe_names and not any(
        "listener" in layer.name
        for layer in base.get_pipe("ner").model.walk()  # type: ignore[attr-defined]
    ):
        for name in set(base.component_names) - {"ner"}:
            base.remove_pipe(name)
        return base, False
    nlp = spacy.blank(base.meta["lang"])
    nlp.add_pipe("ner")
    return nlp, True


def _example(nlp: "Language", piece: Piece) -> "Example":
    from spacy.training import Example

    from kbbuilder.text.pipeline import tokenise

    doc = tokenise(nlp, piece)
    gold = doc.copy()
    spans = (
        gold.char_span(each.start, each.end, each.type or UNKNOWN, alignment_mode="contract") for each in piece.given
    )
    gold.set_ents([span for span in spans if span])
    return Example(doc, gold)


def _save(nlp: "Language", folder: Path) -> None:
    """A crash while writing leaves the earlier model in place."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(mkdtemp(dir=folder.parent, prefix=f".{folder.name}-"))
    try:
        nlp.to_disk(staging / "new")
        if folder.exists():
            folder.rename(staging / "old")
        (staging / "new").rename(folder)
    finally:
        shutil.rmtree(staging)
