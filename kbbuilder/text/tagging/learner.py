"""From descriptions, example names, a gazetteer and tagged text to a tagger."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from kbbuilder.config import EntityType
from kbbuilder.errors import IdleError
from kbbuilder.records import UNKNOWN, Document, digest
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.starter.inputs import WINDOW_PIECES, grouped
from kbbuilder.starter.passage import Floats, Passage, splitter
from kbbuilder.text.analyser import Analyser
from kbbuilder.text.drafts import words_of
from kbbuilder.text.given import tagged
from kbbuilder.text.held_out import HeldOutScore, Named, hold_out, score
from kbbuilder.text.iob import entity_type
from kbbuilder.text.linking.keys import term_key
from kbbuilder.text.pieces import Piece
from kbbuilder.text.tagging import teacher
from kbbuilder.text.tagging.fitting import fit
from kbbuilder.text.tagging.names import FoundName, most_telling, save_names
from kbbuilder.text.tagging.tagger import DocumentTagger, Found, LearntType, Tagger
from kbbuilder.text.tagging.teacher import Label, Type
from kbbuilder.text.tagging.units import Units
from kbbuilder.text.view import Ranges

log = logging.getLogger(__name__)

SAMPLE_CHARS = 400_000
"""It learns from this much of the documents, and from as much tagged text."""
LEAST_SHARE = 20_000
"""A long document is cut, so that many are in the sample, but no shorter than this."""
MAX_SEEDS = 500
"""For each type, the teacher is given this many of the gazetteer's names."""
TAGGED_WEIGHT = 3.0
ENOUGH_TAGGED = 50
"""Past this many tagged mentions of every type, the teacher's labels count for less and less."""
SHARE_OF_NAMES, SHARE_OF_MENTIONS = 0.6, 0.25
"""A type is a kind of the starter's type that this many of its names have, and of all its mentions."""


class _Sentence(NamedTuple):
    document: str
    piece: Piece
    units: Units
    tags: list[Named]
    """Its tagged mentions of the declared types, by offsets in the piece."""


class TaggerReport(NamedTuple):
    sentences: int
    tagged_sentences: int
    names: Mapping[str, Counter[str]]
    """For each type, how often the tagger finds each name in those sentences."""
    supertypes: Mapping[str, str]
    score: HeldOutScore | None


def train_tagger(
    declared: Mapping[str, EntityType],
    sample: Sequence[Document],
    tagged_documents: Sequence[Document],
    gazetteer: Sequence[GazetteerEntry],
    analyser: Analyser,
    encode: Callable[[Sequence[str]], Floats],
    folder: Path,
) -> TaggerReport:
    """Write a tagger into the empty folder. Tagged text speaks only for the types that it has."""
    names = sorted(declared)
    log.info("Learning entity types: reading the sample")
    plain, marked = list(_read(analyser, sample, names)), list(_read(analyser, tagged_documents, names))
    covered = {tag.type for sentence in marked for tag in sentence.tags}
    marked, held_out = hold_out(marked, lambda each: each.document, _text) if covered else ([], [])
    unseen = set(map(_text, held_out))
    plain = [each for each in plain if _text(each) not in unseen]
    if not (sentences := plain + marked):
        raise IdleError("there is no English text to learn entity types from; `kbbuilder build` some documents first")

    log.info("Learning entity types: labelling %d sentences", len(sentences))
    seeds = _seeds(gazetteer, marked)
    types = [
        Type(each.description, sorted({*each.examples, *seeds[name]}), sorted(each.negative_examples))
        for name, each in sorted(declared.items())
    ]
    counts = Counter(tag.type for sentence in marked for tag in sentence.tags)
    trust = [min(1, ENOUGH_TAGGED / max(1, min(counts[name] for name in names)))] * len(plain)
    with threadpool_limits(1):
        labels = teacher.label([[each.units for each in own] for own in _by_document(sentences)], types, encode)
        for at, sentence in enumerate(marked, len(plain)):
            labels[at] = _corrected(labels[at], sentence, names, covered)
        log.info("Learning entity types: training the tagger")
        weights = fit([each.units for each in sentences], labels, trust + [TAGGED_WEIGHT] * len(marked), len(names))
        learnt = list(_learnt_types(declared))
        found = list(_tag(Tagger(learnt, weights), sentences))
        guesses = [_named(*each) for each in _tag(Tagger(learnt, weights), held_out) if each[1].type in covered]

    supertypes = _supertypes(found)
    Tagger([msgspec.structs.replace(each, supertype=supertypes.get(each.name)) for each in learnt], weights).save(
        folder
    )
    from_sample = {each.document for each in plain}
    save_names(folder, most_telling(_found_name(*each) for each in found if each[0].document in from_sample))
    return TaggerReport(
        len(plain),
        len(marked),
        {name: _counted([each.name for _, each in found if each.type == name]) for name in names},
        supertypes,
        score(guesses, _tags(held_out), _tags(marked), len(held_out)) if _tags(held_out) else None,
    )


def _learnt_types(declared: Mapping[str, EntityType]) -> Iterator[LearntType]:
    """No type takes the nouns of a description. The tagger would take "drug" for a mention, by its context."""
    nouns = sorted({noun for each in declared.values() for noun in teacher.class_nouns(each.description)})
    for name, each in sorted(declared.items()):
        examples = set(map(term_key, each.examples))
        barred = (noun for noun in nouns if term_key(noun) not in examples)
        yield LearntType(name, each.examples, (*each.negative_examples, *barred))


def _read(analyser: Analyser, documents: Sequence[Document], types: Sequence[str]) -> Iterator[_Sentence]:
    """As a build reads them, but blind to their tags."""
    documents = list(_openings(documents))
    own = {entity_type(name): name for name in types}
    bare = [msgspec.structs.replace(each, tags=(), fully_tagged=False) for each in documents]
    for number, parsed in groupby(analyser.tokens(bare), key=lambda each: each[0]):
        document = documents[number]
        tags = [tag for tag in tagged(document) if tag.type in own]
        ranges = Ranges([tag[:2] for tag in tags])
        for window in grouped(parsed, lambda each: splitter().size(words_of(each[2])), WINDOW_PIECES):
            passage = Passage([words_of(tokens) for _, _, tokens in window])
            for at, (_, piece, tokens) in enumerate(window):
                inside = [tags[each] for each in ranges.touching(*piece.source(tokens.starts[0], tokens.ends[-1]))]
                places = [[place - piece.offset for place in piece.view.locate(*tag[:2])] for tag in inside]
                named = [
                    Named(piece.text, max(0, start), end, own[tag.type])
                    for tag, (start, end) in zip(inside, places, strict=True)
                ]
                yield _Sentence(
                    document.kb_id, piece, Units(tokens, passage.states_of(at), passage.proposals(at)), named
                )


def _openings(documents: Sequence[Document]) -> Iterator[Document]:
    share, left = max(LEAST_SHARE, SAMPLE_CHARS // max(1, len(documents))), SAMPLE_CHARS
    for document in documents:
        if left > 0:
            yield msgspec.structs.replace(document, text=document.text[:share])
            left -= min(share, len(document.text))


def _text(sentence: _Sentence) -> str:
    return sentence.units.text((0, len(sentence.units)))


def _tags(sentences: Sequence[_Sentence]) -> list[Named]:
    return [tag for sentence in sentences for tag in sentence.tags]


def _by_document(sentences: Sequence[_Sentence]) -> list[list[_Sentence]]:
    return [list(own) for _, own in groupby(sentences, key=lambda each: each.document)]


def _seeds(gazetteer: Sequence[GazetteerEntry], marked: Sequence[_Sentence]) -> dict[str, list[str]]:
    listed: dict[str, list[str]] = defaultdict(list)
    for entry in gazetteer:
        listed[entry.type.upper()].append(entry.name)
    seeds = defaultdict(list, {kind: sorted(names, key=digest)[:MAX_SEEDS] for kind, names in listed.items()})
    for tag in _tags(marked):
        seeds[tag.type].append(tag.name)
    return defaultdict(
        list, {kind: [name for name in own if any(map(str.isalnum, name))] for kind, own in seeds.items()}
    )


def _corrected(labels: Sequence[Label], sentence: _Sentence, names: Sequence[str], covered: set[str]) -> list[Label]:
    certain = np.eye(len(names) + 1, dtype=np.float32)
    given = [
        Label(sentence.units.covering(tag.start, tag.end), certain[names.index(tag.type)]) for tag in sentence.tags
    ]
    taken = set(chain.from_iterable(range(*each.run) for each in given))
    others = (each for each in labels if each.is_typed and names[each.type] not in covered)
    return given + [each for each in others if taken.isdisjoint(range(*each.run))]


def _tag(tagger: Tagger, sentences: Sequence[_Sentence]) -> Iterator[tuple[_Sentence, Found]]:
    for document in _by_document(sentences):
        reader = DocumentTagger(tagger)
        yield from ((sentence, each) for sentence in document for each in reader.tag(sentence.units))


def _named(sentence: _Sentence, found: Found) -> Named:
    tokens, (first, stop) = sentence.units.tokens, sentence.units.span(found.run)
    return Named(sentence.piece.text, tokens.starts[first], tokens.ends[stop - 1], found.type)


def _found_name(sentence: _Sentence, found: Found) -> FoundName:
    piece, tokens = sentence.piece, sentence.units.tokens
    within, place = piece.source(tokens.starts[0], tokens.ends[-1]), piece.source(*_named(sentence, found)[1:3])
    return FoundName(found.name, found.type, round(found.chance, 3), 1, sentence.document, within, place)


def _counted(names: Sequence[str]) -> Counter[str]:
    """Under one spelling of each, in lower case if it ever is."""
    spellings = {term_key(name): name for name in sorted(names)}
    return Counter(spellings[term_key(name)] for name in names)


def _supertypes(found: Sequence[tuple[_Sentence, Found]]) -> dict[str, str]:
    totals = Counter(each.type for _, each in found)
    pairs = Counter((each.type, name.type) for sentence, each in found if (name := sentence.units.name(each.run)))
    named = Counter(kind for kind, _ in pairs.elements())
    return {
        kind: above
        for (kind, above), count in sorted(pairs.items())
        if count >= max(SHARE_OF_NAMES * named[kind], SHARE_OF_MENTIONS * totals[kind]) and above != UNKNOWN
    }
