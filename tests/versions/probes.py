"""For each version constant, what the code behind it stores or computes for a small fixed input.

Only the first probe reads text. The others start from parses.jsonl, which holds invented texts with parses in their
stored form and is never parsed again, so a change to one stage does not show in the probes of the later ones.
"""

import re
import tempfile
from functools import cache
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import msgspec
import numpy as np
import pytest

from kbbuilder.config import Config, Relation, ServerSettings, TextSettings, builtin_relations
from kbbuilder.english.steps import steps_among
from kbbuilder.extractors import store
from kbbuilder.extractors.bootstrap import model as bootstrap
from kbbuilder.extractors.bootstrap.resemblance import Resemblance
from kbbuilder.extractors.distant.instances import Instance
from kbbuilder.extractors.encoder import model as encoder
from kbbuilder.extractors.features import features, normalised_path
from kbbuilder.extractors.gnn import description as gnn
from kbbuilder.extractors.gnn.subgraph import subgraphs
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.openie import phrases_of
from kbbuilder.extractors.patterns.extractor import PatternExtractor
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter_gnn.subgraph import subgraphs as stretches
from kbbuilder.extractors.starter_gnn.voting import MIN_INFERENCE, StarterGnn
from kbbuilder.extractors.supervised.cues import cues
from kbbuilder.extractors.supervised.word_classes import word_classes
from kbbuilder.extractors.universal import model as universal
from kbbuilder.extractors.universal.pairs import row_of
from kbbuilder.facts import Labeller
from kbbuilder.facts.combine import Weights
from kbbuilder.graph import steps
from kbbuilder.graph.ballots import encode_ballot
from kbbuilder.graph.history import present
from kbbuilder.graph.migrations import MIGRATIONS
from kbbuilder.graph.packing import pack
from kbbuilder.records import Document, Entity, Mention, Neighbourhood, Parse, Sentence, Tag, Via, Vote, arcs_of
from kbbuilder.records.arcs import arc_between, neighbourhood_of
from kbbuilder.records.pruning import plausible_arcs
from kbbuilder.records.stamps import encode_stamp, vote_step
from kbbuilder.records.stored import Ballot, Parsed
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser, analysis_version


class Output(NamedTuple):
    exact: dict
    """By the name of a part of the input: anything that can be written as JSON."""
    scores: dict | None = None
    """A network's scores, which processors round differently. One that is absent counts as zero."""
    tolerance: float = 0
    upstream: str | None = None
    """A hash of the other things that make documents pending for this stage, such as spaCy's version."""


class _Frozen(msgspec.Struct):
    name: str | None
    """None for a sentence that compiling a pattern asks for."""
    text: str
    parse: Parse


_FROZEN = msgspec.json.Decoder(_Frozen).decode_lines(Path(__file__).with_name("parses.jsonl").read_bytes())
_TEXTS = {each.name: each for each in _FROZEN if each.name}
_ARCS = {
    name: [
        arc_between(name, sentence, head, tail)
        for sentence in each.parse.sentences
        for head, tail in combinations(sentence.mentions, 2)
        if head.entity and tail.entity and head.entity != tail.entity and head.end <= tail.start
    ]
    for name, each in _TEXTS.items()
}
_ORG, _PERSON = ("ORG",), ("PERSON",)
_BUILTIN = {
    "owned_by": Relation(
        head=_ORG, tail=_ORG, patterns=("{tail} [acquired|bought] {head}", "{head} is a unit of {tail}")
    ),
    "works_for": Relation(head=_PERSON, tail=_ORG, keep_title=True, patterns=("{head} is the chair of {tail}",)),
    "born_in": Relation(head=_PERSON, tail=("GPE",), permanent=True, patterns=("{head} <obj [=born] in> {tail} @0.8",)),
    "spouse": Relation(head=_PERSON, tail=_PERSON, symmetric=True, patterns=("{head} married {tail}",)),
    "headquartered_in": Relation(head=_ORG, tail=("GPE",), patterns=("{head} is headquartered in {tail}",)),
}
_CONFIG = Config(
    relations={
        # They count as built in, but how they are declared is fixed here.
        **{
            name: builtin_relations()[name].model_copy(update=own.model_dump(exclude={"builtin"}))
            for name, own in _BUILTIN.items()
        },
        "supplies": Relation(head=_ORG, hypothetical=True, patterns=("{head} supplies {tail}",)),
    },
)
_LEAST = 0.15
"""Scores are counted from here, so that it makes no difference whether one close to a cut-off was kept."""


@cache
def _pipeline():
    return spacy_pipeline(TextSettings().pipeline, ServerSettings())


@cache
def _analyser():
    return Analyser(TextSettings(), _pipeline())


def _analyse(documents):
    frozen = {each.text: each.parse for each in _FROZEN}
    return [frozen.get(document.text) or _analyser().analyse([document])[0] for document in documents]


def _context():
    return Context(_CONFIG, Path(__file__).with_name("no-models"), _analyse, "frozen")


def _by_text(compute):
    return Output({name: compute(arcs) for name, arcs in _ARCS.items()})


def _by_reading(compute):
    return _by_text(lambda arcs: [compute(arc, inverse) for arc in arcs for inverse in (False, True)])


def _votes(extractor):
    return _by_text(lambda arcs: sorted(map(msgspec.json.encode, extractor.vote(arcs, Neighbourhood()))))


def parses():
    documents = [Document.of_text(each.text) for each in _TEXTS.values()]
    parsed = dict(zip(_TEXTS, _analyser().analyse(documents), strict=True))
    gazetteer = (GazetteerEntry("F1", "Voltara", "ORG", ("Voltara Batteries",)),)
    with_options = Analyser(TextSettings(concepts=True), _pipeline(), gazetteer)
    parsed["options"] = with_options.analyse([Document.of_text("Voltara Batteries uses neural networks.")])[0]
    exact, scores = {}, {}
    for name, parse in parsed.items():
        sentences = list(map(msgspec.structs.asdict, parse.sentences))
        for number, sentence in enumerate(sentences):
            for score in sentence.pop("scores", ()):
                key = f"{name} {number}: {score.head} {score.relation} {score.tail}"
                stated = score.statuses.chance(("asserted", "former"))
                scores[key] = score.chance * score.certainty * stated - _LEAST
            if len(sentence["mentions"]) > 2:  # Between two mentions that have no relation, any status is a near tie.
                sentence.pop("statuses", None)
        arcs = [(arc.link, arc.sentence.key) for arc in arcs_of(name, parse)]
        arcs += [arc.kb_id for arc in plausible_arcs(name, parse)]
        exact[name] = sentences, parse.entities, parse.unread, arcs
    with patch("kbbuilder.text.version.REVISION", 0):
        return Output(exact, scores, 0.2, analysis_version(TextSettings(), _pipeline()))


def starter_votes():
    from kbbuilder.extractors import starter
    from kbbuilder.starter.calibration import Calibration

    calibration = Calibration(1.2, -0.2, -0.5, -0.1, {"born_in": 0.3}, ("spouse",))
    with patch.object(starter, "shipped_calibration", lambda: calibration):
        return _votes(starter.StarterExtractor(_context()))


def pattern_votes():
    return _votes(PatternExtractor(_context()))


def gnn_inputs():
    """What a GNN that a user has trained is shown, apart from its transformer's vectors."""
    pytest.importorskip("torch")
    from kbbuilder.extractors.gnn.inputs import inputs_of

    blind = SimpleNamespace(vectors=lambda links: np.zeros(len(links)))

    def shown(arcs):
        graphs = subgraphs(arcs, neighbourhood_of(arcs), lambda *_: True)
        return [{name: np.asarray(own).tolist() for name, own in inputs_of(graph, blind)} for graph in graphs]

    return _by_text(shown)


def inferences():
    arcs = [arc for own in _ARCS.values() for arc in own]
    dates = {entity.kb_id: entity.value for each in _TEXTS.values() for entity in each.parse.entities if entity.value}
    with patch("kbbuilder.extractors.starter_gnn.voting.REVISION", 0):
        gnn = StarterGnn(Config(relations=dict(builtin_relations())))
    around = Neighbourhood(steps=steps_among(arcs, dates), dates=dates)
    shown = [{name: own.tolist() for name, own in graph.inputs.items()} for graph in stretches(arcs, around)]
    scores = {f"{v.via and v.via.head} {v.relation} {v.arc}": v.score - MIN_INFERENCE for v in gnn.vote(arcs, around)}
    return Output({"shown": shown}, scores, 0.02, gnn.version)


def shared_features():
    return _by_reading(lambda arc, inverse: (normalised_path(arc, inverse), sorted(features(arc, inverse))))


def supervised_cues():
    return _by_reading(lambda *reading: sorted({*cues(*reading, word_classes(None))} - {*features(*reading)}))


def distant_features():
    around = neighbourhood_of(arc for arcs in _ARCS.values() for arc in arcs)

    def own(arc, inverse):
        instance = Instance(arc, inverse)
        row = {feature: round(weight, 4) for feature, weight in row_of(instance, around).items()}
        return sorted({*instance.features()} - {*features(arc, inverse)}), row

    return _by_reading(own)


def phrases():
    return _by_text(phrases_of)


def labels():
    labeller = Labeller(_CONFIG)

    def label(arc, inverse):
        found = []
        for name in _CONFIG.relations:
            one, other, inferred = (Vote(arc.kb_id, name, inverse, score, "", score > 0.8) for score in (0.8, 0.4, 0.9))
            found += labeller.label(arc, {"patterns": [one], "supervised": [other]})
            found += labeller.label(arc, {"supervised": [other], "gnn": [inferred]})
            found += labeller.infer(arc, [msgspec.structs.replace(inferred, via=Via("arc", "head", "tail"))])
        return [msgspec.structs.replace(each, confidence=round(each.confidence, 4)) for each in found]

    return _by_reading(label)


def model_files():
    with tempfile.TemporaryDirectory() as scratch:
        models = Path(scratch)
        store.publish_model(models, "method", lambda folder: (folder / "weights").write_bytes(b"1"), {"note": 1})
        files = {path.relative_to(models).as_posix(): path.read_text() for path in models.glob("method/*/*")}
        pointer = msgspec.json.decode((models / "method/current.json").read_bytes()) | {"format": None}
        LinearModel(("a",), np.ones(2, np.uint32), np.ones((2, 1), np.float32), np.ones(1, np.float32)).save(
            models / "linear.npz"
        )
        with np.load(models / "linear.npz") as arrays:
            linear = {name: (array.dtype.name, array.tolist()) for name, array in arrays.items()}
    records = {
        "bootstrap": (
            bootstrap.RelationModel,
            bootstrap.Signature,
            bootstrap.Slot,
            bootstrap.Rated,
            bootstrap.Meaning,
            Resemblance,
        ),
        "encoder": (encoder.Description,),
        "gnn": (gnn.Description,),
        "universal": (universal.Patterns,),
        "combined": (Weights,),
    }
    fields = {name: [record.__struct_encode_fields__ for record in own] for name, own in records.items()}
    return Output({"folder": (files, pointer), "linear": linear, **fields})


def graph_records():
    scripts = (MIGRATIONS[number].read_text("utf-8") for number in sorted(MIGRATIONS))
    # These are stored as arrays. A field added at the end, with a default, leaves the stored ones readable.
    sizes = {Parse: 3, Sentence: 12, Mention: 9, Entity: 6, Tag: 4}
    vote = Vote("arc", "supplies", True, 0.5, "reason", True, Via("other", "head", "tail"))
    stored = (steps.stored(arc, {}) for own in _ARCS.values() for arc in own)
    return Output(
        {
            "schema": [re.sub(r"(?m)^//.*", "", script).split() for script in scripts],
            "document": sorted(pack(Parsed(Document.of_text(_TEXTS["firm"].text), _TEXTS["firm"].parse, "1"))),
            "parse": [record.__struct_fields__[:size] for record, size in sizes.items()],
            "steps": [present(each._asdict()) if each else {} for each in stored],
            "vote": encode_ballot(Ballot("patterns", "1", vote)),
            "stamp": encode_stamp({vote_step("patterns", False): "1", vote_step("gnn", True): "2"}),
        }
    )


PROBES = {
    "kbbuilder.text.version.REVISION": parses,
    "kbbuilder.extractors.starter.REVISION": starter_votes,
    "kbbuilder.extractors.patterns.extractor.MATCHING_VERSION": pattern_votes,
    "kbbuilder.extractors.gnn.extractor.REVISION": gnn_inputs,
    "kbbuilder.extractors.starter_gnn.voting.REVISION": inferences,
    "kbbuilder.extractors.features.FEATURES_VERSION": shared_features,
    "kbbuilder.extractors.supervised.cues.CUES_VERSION": supervised_cues,
    "kbbuilder.extractors.distant.trained._OWN_FEATURES_VERSION": distant_features,
    "kbbuilder.extractors.openie.phrases.PHRASES_VERSION": phrases,
    "kbbuilder.facts.labeller._RULES_VERSION": labels,
    "kbbuilder.extractors.store.FORMAT": model_files,
    "kbbuilder.graph.migrations.FORMAT": graph_records,
}
