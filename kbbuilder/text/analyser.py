"""From documents to parses."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kbbuilder.config import TextSettings
from kbbuilder.records import DATE, ROLE, UNKNOWN, Document, Mention, Parse, Sentence
from kbbuilder.text.linking import link

if TYPE_CHECKING:
    from kbbuilder.records.material import GazetteerEntry

_NUMBERS = {"CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "TIME"}
_PRONOUNS = dict.fromkeys("he him his she her i me my".split(), "PERSON") | dict.fromkeys(
    "it its they them their we us our".split(), UNKNOWN
)
_ROLES = {"businessman", "actor", "actress", "director", "politician", "writer", "singer", "president", "chairman"}


class Analyser:
    def __init__(
        self, settings: TextSettings, pipeline: str, gazetteer: "Sequence[GazetteerEntry]" = (), ner: Path | None = None
    ) -> None:
        self._settings, self._pipeline = settings, pipeline

    @cached_property
    def _nlp(self) -> Any:
        import spacy

        return spacy.load(self._pipeline)

    def analyse(self, documents: Sequence[Document]) -> list[Parse]:
        docs = self._nlp.pipe(document.text for document in documents)
        return [
            link(document, [s for s in map(lambda s: _sentence(document, s), doc.sents) if s], self._settings, {})
            for document, doc in zip(documents, docs, strict=True)
        ]


def _sentence(document: Document, span: Any) -> Sentence | None:
    tokens = [t for t in span if not t.is_space]
    if not tokens:
        return None
    index = {t.i: i for i, t in enumerate(tokens)}
    heads = [index.get(t.head.i, i) for i, t in enumerate(tokens)]
    found: list[Any] = []
    for tag in document.tags:
        inside = [i for i, t in enumerate(tokens) if t.idx < tag.end and t.idx + len(t) > tag.start]
        if inside and tag.label.startswith("U-"):
            found.append((inside, tag.label[2:] or tokens[inside[-1]].ent_type_ or UNKNOWN, "name"))
    if not document.fully_tagged:
        for ent in span.ents:
            if ent.label_ not in _NUMBERS:
                inside = [index[t.i] for t in ent if t.i in index and t.tag_ != "POS" and (t.i > ent.start or t.tag_ != "DT")]
                found.append((inside, ent.label_, "date" if ent.label_ == DATE else "name"))
        run: list[int] = []
        for i, t in enumerate(tokens):
            if t.tag_.startswith("NNP") and not t.ent_type_:
                if not run:
                    found.append((run, UNKNOWN, "name"))
                run.append(i)
                continue
            run = []
            if t.tag_.startswith("PRP") and t.lower_ in _PRONOUNS:
                found.append(([i], _PRONOUNS[t.lower_], "pronoun"))
            elif t.lower_ in _ROLES:
                found.append(([i], ROLE, "role"))
    mentions, taken = [], set[int]()
    for inside, type, kind in found:
        if inside and taken.isdisjoint(inside):
            taken.update(inside)
            a, b = inside[0], inside[-1] + 1
            root = next(i for i in reversed(range(a, b)) if heads[i] == i or not a <= heads[i] < b)
            start, end = tokens[a].idx, tokens[b - 1].idx + len(tokens[b - 1])
            mentions.append(Mention(start, end, a, b, root, " ".join(document.text[start:end].split()), type, kind))
    start, end = tokens[0].idx, tokens[-1].idx + len(tokens[-1])
    return Sentence(
        start,
        end,
        document.text[start:end],
        tuple(t.text for t in tokens),
        tuple(t.idx for t in tokens),
        tuple(t.lemma_.lower() for t in tokens),
        tuple(t.tag_ for t in tokens),
        tuple(t.dep_ for t in tokens),
        tuple(heads),
        tuple(sorted(mentions, key=lambda mention: mention.start)),
    )
