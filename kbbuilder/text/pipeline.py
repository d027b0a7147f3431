"""Running a spaCy pipeline and reading its results into plain lists. Importing this module imports spaCy."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, IDX, LEMMA, LENGTH, POS, SENT_START, TAG
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from kbbuilder.errors import ConfigError
from kbbuilder.records.tokens import Chunk, Tokens
from kbbuilder.text.iob import decode
from kbbuilder.text.pieces import Piece
from kbbuilder.text.pipeline_meta import is_stock
from kbbuilder.text.recogniser import Recogniser, ends_with_plain_recogniser
from kbbuilder.text.thinc_patches import TiledOps, is_tested, patch

MAX_LEXEMES = 200_000
"""spaCy never forgets a word, so the pipeline is loaded afresh once it has met this many."""
MAX_WORD_CHARS = 100

_LONG_WORD = re.compile(rf"(?<!\S)(\S{{{MAX_WORD_CHARS},}})")
_MISSED_CUTS = re.compile(r"(?<=\w)[–—](?=\w)|(?:(?<=\w [IVX])|(?<=[\da-z][A-Z]))\.$")
_BASE_FORMS = ("NN", "NNP", "NNPS", "JJ", "CD")
_PENN = {
    "PROPN": "NNP", "NOUN": "NN", "VERB": "VB", "AUX": "VB", "ADJ": "JJ", "ADV": "RB", "ADP": "IN", "SCONJ": "IN",
    "CCONJ": "CC", "DET": "DT", "PRON": "PRP", "NUM": "CD", "PART": "RP", "PUNCT": ".", "SYM": "SYM", "INTJ": "UH",
}  # fmt: skip
_BLANK_TOKENIZER = "kbbuilder.BlankTokenizer.v1"
_QUICKLY: dict[str, Any] = {"config": {"nlp": {"tokenizer": {"@tokenizers": _BLANK_TOKENIZER}}}, "exclude": ["senter"]}
"""Otherwise spaCy compiles its language's tokenizer, only to replace the rules with those that the pipeline stores."""


def _blank_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda nlp: Tokenizer(nlp.vocab)


spacy.util.registry.tokenizers.register(_BLANK_TOKENIZER, func=_blank_tokenizer)


def load(name: str, **options: Any) -> Language:
    try:
        return spacy.load(name, **options)
    except (OSError, ValueError, ImportError) as error:
        raise ConfigError(
            f"The spaCy pipeline {name!r} cannot be loaded. Name an installed pipeline or its folder. ({error})"
        ) from error


def tokenise(nlp: Language, piece: Piece) -> Doc:
    """The pipeline's own tokens, cut again at the edges of given mentions."""
    text = piece.text
    cuts = {at for found in _MISSED_CUTS.finditer(text) for at in found.span()}
    cuts.update(at for mention in piece.given for at in (mention.start, mention.end))
    # The tokenizer takes quadratic time over one long word, so it sees a stand-in of the same length.
    tame = _LONG_WORD.sub(lambda found: found[0][:8] + "x" * (len(found[0]) - 16) + found[0][-8:], text)
    doc = nlp.make_doc(tame)
    if not cuts and tame == text:
        return doc
    edges = {at for start, length in doc.to_array([IDX, LENGTH]).tolist() for at in (start, start + length)}
    if cuts <= edges and tame == text:
        return doc
    ranges = [(start, end) for start, end in pairwise(sorted(edges | cuts)) if text[start:end] != " "]
    return Doc(nlp.vocab, [text[start:end] for start, end in ranges], [text[end : end + 1] == " " for _, end in ranges])


class Pipeline:
    def __init__(self, name: str, ner: Path | None, *, needs_entities: bool) -> None:
        self._name, self._ner_folder = name, ner
        self._load()
        assigned = {field for pipe in self._nlp.pipe_names for field in self._nlp.get_pipe_meta(pipe).assigns}
        needs = {
            "dependency parser": "token.dep" in assigned,
            "part-of-speech tagger": bool({"token.tag", "token.pos"} & assigned),
            "entity recogniser": "doc.ents" in assigned or self._recogniser or not needs_entities,
        }
        if missing := [need for need, met in needs.items() if not met]:
            raise ConfigError(
                f"The spaCy pipeline {name!r} has no {' and no '.join(missing)}. "
                'Set pipeline under [text] to a full one, such as "en_core_web_sm".'
            )

    def _load(self) -> None:
        self._nlp = nlp = load(self._name, **_QUICKLY) if is_stock(self._name) else load(self._name)
        self._ner = load(str(self._ner_folder)) if self._ner_folder else None
        self._ops = TiledOps()
        for each in filter(None, (nlp, self._ner)):
            patch(each, self._ops)
        self.language = str(nlp.lang)
        self._is_penn = nlp.lang == "en" and "tagger" in nlp.pipe_names
        # A rule lemmatizer's answer depends on the word and its tag alone, so it is asked once for each pair.
        rules = ["attribute_ruler", "lemmatizer"]
        self._lemmatisers: list[Any] = []
        self._dictionary: set[str] = set()
        if self._is_penn and _has_plain_rules(nlp, rules):
            self._lemmatisers = [nlp.get_pipe(name) for name in rules]
            nlp.select_pipes(disable=rules)
            index = self._lemmatisers[-1].lookups.get_table("lemma_index", {})
            for part in filter(index.get, ("noun", "verb", "adj", "adv")):
                index[part] = set(index[part])  # As lists, they are scanned for every new word.
                self._dictionary |= index[part]
        self._recogniser: Recogniser | None = None
        if is_tested() and nlp.pipe_names and ends_with_plain_recogniser(nlp):
            self._recogniser = Recogniser(nlp.pipeline[-1][1])
            nlp.disable_pipe(nlp.pipe_names[-1])
        self._lemma = lru_cache(maxsize=None)(self._lemmatise)
        self._label = lru_cache(maxsize=None)(nlp.vocab.strings.as_string)

    def parse(self, pieces: Sequence[Piece]) -> list[list[Tokens]]:
        """The sentences of each piece. They are the same whatever else is in the batch."""
        if len(self._nlp.vocab) > MAX_LEXEMES:
            self._load()
        with self._ops.one_thread():
            return self._parse(pieces)

    def _parse(self, pieces: Sequence[Piece]) -> list[list[Tokens]]:
        docs = list(self._nlp.pipe([self._prepare(piece) for piece in pieces], batch_size=len(pieces)))
        entities = self._recogniser(docs) if self._recogniser else map(_chunks, docs)
        learned: Iterable[list[Chunk]] = [[]] * len(pieces)
        if ner := self._ner:
            # It began as the base recogniser, and what it half remembers of other types is not to be trusted.
            types = ner.meta.get("learned_types")
            found = map(_chunks, ner.pipe([tokenise(ner, piece) for piece in pieces]))
            learned = ([chunk for chunk in chunks if types is None or chunk.type in types] for chunks in found)
        return [list(self._sentences(*each)) for each in zip(pieces, docs, entities, learned, strict=True)]

    def is_word(self, lemma: str) -> bool:
        """Whether the pipeline's dictionary has this lemma. Without a dictionary, everything is a word."""
        return not self._dictionary or lemma in self._dictionary or lemma in self._nlp.Defaults.stop_words

    def is_common_word(self, word: str) -> bool:
        """Whether it is some form of a word in the dictionary."""
        forms = ("NN", "NNS", "VBD", "VBG")
        return any(self.is_word(self._lemma(word.lower(), tag)) for tag in forms)

    def _prepare(self, piece: Piece) -> Doc:
        doc = tokenise(self._nlp, piece)
        starts = np.full(len(doc), -1, dtype=np.int64)
        if piece.doubts:
            starts[np.isin(doc.to_array(IDX), piece.doubts)] = 0
        starts[0] = 1
        return doc.from_array([SENT_START], starts.view(np.uint64))  # type: ignore[arg-type]

    def _sentences(self, piece: Piece, doc: Doc, chunks: list[Chunk], learned: list[Chunk]) -> Iterator[Tokens]:
        starts, lengths, tag_ids, dep_ids = doc.to_array([IDX, LENGTH, TAG if self._is_penn else POS, DEP]).T.tolist()
        steps, opens = doc.to_array([HEAD, SENT_START]).view(np.int64).T.tolist()
        ends = [start + length for start, length in zip(starts, lengths, strict=True)]
        words = [piece.text[start:end] for start, end in zip(starts, ends, strict=True)]
        tags, deps = list(map(self._label, tag_ids)), list(map(self._label, dep_ids))
        if not self._is_penn:
            tags = [_PENN.get(tag, "XX") for tag in tags]
        if self._lemmatisers:
            lemmas = list(map(self._lemma, words, tags))
            if (deps[0] in ("nsubj", "nsubjpass", "poss") or (deps[0], *tags[1:2]) == ("compound", "NNP")) and (
                self._is_unknown(words[0], lemmas[0], tags[0])
                or (tags[:2] == ["NNS", "VBZ"] and words[0].istitle())  # "Beats is" does not agree as a plural.
            ):
                tags[0], lemmas[0] = "NNP", words[0].lower()
        else:
            found = map(self._label, doc.to_array(LEMMA).tolist())
            lemmas = [(lemma or word).lower() for lemma, word in zip(found, words, strict=True)]
        splits = [index for at in piece.doubts if (index := bisect_left(starts, at)) < len(doc) and opens[index] == 1]
        for first, stop in pairwise([0, *splits, len(doc)]):
            part, size = slice(first, stop), stop - first
            heads = [index + step if 0 <= index + step < size else index for index, step in enumerate(steps[part])]
            yield Tokens(
                piece.text, words[part], starts[part], ends[part], lemmas[part], tags[part], deps[part], heads,
                _within(chunks, first, stop), _within(learned, first, stop),
            )  # fmt: skip

    def _is_unknown(self, word: str, lemma: str, tag: str) -> bool:
        """Whether a sentence's first word is in no dictionary, so that its capital is a name's after all."""
        if not (self._dictionary and word.istitle() and word.isalpha()) or tag.startswith(("NNP", "PRP", "W", "EX")):
            return False
        return lemma not in self._dictionary and word.lower() not in self._nlp.Defaults.stop_words

    def _lemmatise(self, word: str, tag: str) -> str:
        if tag in _BASE_FORMS:
            return word.lower()
        doc = Doc(self._nlp.vocab, [word], tags=[tag])
        for pipe in self._lemmatisers:
            doc = pipe(doc)
        return (doc[0].lemma_ or word).lower()


def _has_plain_rules(nlp: Language, rules: list[str]) -> bool:
    """Whether these components lemmatise by rule, with nothing after them that could read their output."""
    if rules[0] not in nlp.pipe_names:
        return False
    rest = nlp.pipe_names[nlp.pipe_names.index(rules[0]) :]
    return rest in (rules, [*rules, "ner"]) and getattr(nlp.get_pipe(rules[1]), "mode", None) == "rule"


def _chunks(doc: Doc) -> list[Chunk]:
    strings = doc.vocab.strings
    rows = doc.to_array([ENT_IOB, ENT_TYPE]).tolist()
    return decode(f"{'B' if iob == 3 else 'I'}-{strings[kind]}" if kind else "O" for iob, kind in rows)


def _within(chunks: list[Chunk], first: int, stop: int) -> list[Chunk]:
    return [
        Chunk(max(chunk.first, first) - first, min(chunk.stop, stop) - first, chunk.type)
        for chunk in chunks
        if chunk.first < stop and chunk.stop > first
    ]
