"""Everything that turns text into labels for one knowledge base, with no database. Making one loads no model."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.config import CONFIG_FILE, Config, TextSettings, builtin_relations, load_config
from kbbuilder.errors import IdleError
from kbbuilder.extractors.openie import PHRASES_VERSION
from kbbuilder.extractors.plugins import installed_plugins
from kbbuilder.extractors.protocol import Context, Extractor
from kbbuilder.extractors.registry import EXTRACTORS
from kbbuilder.extractors.starter_gnn import STARTER_GNN, StarterGnn
from kbbuilder.extractors.store import StoredModel, current_model, pointers
from kbbuilder.facts import Labeller
from kbbuilder.records import MIN_SCORE, Arc, Document, Label, Neighbourhood, Parse, Vote, digest
from kbbuilder.records.arcs import arcs_of, neighbourhood_of
from kbbuilder.records.stamps import ARCS, INFERENCE, LABELS, PARSE, WHOLE, Stamp, vote_step
from kbbuilder.records.stored import Ballot
from kbbuilder.records.teaching import COMBINED
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.runtime.coverage import without_redeclared
from kbbuilder.server import spacy_pipeline
from kbbuilder.sources import read_gazetteer
from kbbuilder.text import Analyser, analysis_version
from kbbuilder.text.tagging.tagger import learnt_types
from kbbuilder.text.vocabulary import vocabulary_folder

NER = "ner"
"""The name under which a trained entity recogniser is stored."""
TAGGER = "entities"
"""The same for the tagger of the types under [entities]."""
PLAIN_TEXT = "Ada Roe founded Roe Instruments in Oslo."
"""Models that fail on this are broken, whatever the document."""


class Models:
    def __init__(self, folder: Path, config: Config | None = None, models_folder: Path | None = None) -> None:
        self.folder = folder
        self.models_folder = models_folder or folder / "models"
        self._seen = self._files()
        self._declared = config or load_config(folder)
        self.config = self._declared.with_subtypes(self._supertypes) if self._tagger else self._declared
        self._seen_gazetteer = _state(self.config.text.gazetteer)

    @cached_property
    def _tagger(self) -> StoredModel | None:
        return current_model(self.models_folder, TAGGER) if self._declared.entities else None

    @property
    def _supertypes(self) -> dict[str, str]:
        learnt = learnt_types(self._tagger.folder) if self._tagger else ()
        return {each.name: each.supertype for each in learnt if each.supertype}

    def is_current(self) -> bool:
        """Whether the config, the gazetteer and the models are as they were when this was made."""
        return self._seen == self._files() and self._seen_gazetteer == _state(self.config.text.gazetteer)

    @cached_property
    def is_configured(self) -> bool:
        """Whether it has settings or models other than the defaults."""
        return bool(pointers(self.models_folder)) or self.config != Config(relations=dict(builtin_relations()))

    def _files(self) -> list[object]:
        return [_state(path) for path in (self.folder / CONFIG_FILE, *pointers(self.models_folder))]

    @cached_property
    def pipeline(self) -> str:
        """What `spacy.load` takes."""
        return self._located(self.config.text.pipeline)

    def _word_vectors(self) -> Path | None:
        name = self.config.training.word_vectors
        return vocabulary_folder(self._located(name)) if name else None

    def _located(self, name: str) -> str:
        return spacy_pipeline(name, self.config.server)

    @cached_property
    def gazetteer(self) -> tuple[GazetteerEntry, ...]:
        path = self.config.text.gazetteer
        types = {kind for relation in self.config.relations.values() for kind in (*relation.head, *relation.tail)}
        return tuple(read_gazetteer(path, {*types, *self.config.entities})) if path else ()

    @cached_property
    def _analysis(self) -> tuple[TextSettings, str, tuple[GazetteerEntry, ...], Path | None, Path | None]:
        ner, tagger = (each.folder if each else None for each in (current_model(self.models_folder, NER), self._tagger))
        return self.config.text, self.pipeline, self.gazetteer, ner, tagger

    @cached_property
    def analysis_version(self) -> str:
        return analysis_version(*self._analysis)

    @cached_property
    def _analyser(self) -> Analyser:
        return _shared_analyser(self.analysis_version, *self._analysis)

    def analyse(self, documents: Sequence[Document]) -> list[Parse]:
        return self._analyser.analyse(documents)

    @cached_property
    def context(self) -> Context:
        return Context(self.config, self.models_folder, self.analyse, self.analysis_version, self._word_vectors)

    @cached_property
    def _active_and_idle(self) -> tuple[dict[str, Extractor], dict[str, str]]:
        active, idle = {}, {}
        for name, make in {
            **EXTRACTORS,
            **installed_plugins({*EXTRACTORS, COMBINED, NER, TAGGER, STARTER_GNN}),
        }.items():
            try:
                active[name] = without_redeclared(make(self.context), self.context)
            except IdleError as reason:
                idle[name] = str(reason)
        return active, idle

    @property
    def extractors(self) -> Mapping[str, Extractor]:
        return self._active_and_idle[0]

    @property
    def idle(self) -> Mapping[str, str]:
        """Why each of the other extractors has nothing to work from."""
        return self._active_and_idle[1]

    @cached_property
    def starter_gnn(self) -> StarterGnn | None:
        """It reads whole documents as they are labelled, and so is not among the `extractors`."""
        return StarterGnn(self.config) if self.config.gnn.starter and "starter" in self.extractors else None

    @cached_property
    def labeller(self) -> Labeller:
        weights = current_model(self.models_folder, COMBINED)
        return Labeller(self.config, weights.folder if weights else None)

    @cached_property
    def meanings(self) -> str:
        """A hash of what facts take from the declarations of the relations."""
        keys = {"head", "tail", "symmetric", "single_value", "single_head", "keep_title", "permanent", "ends_with"}
        return digest({name: relation.model_dump(include=keys) for name, relation in self.config.relations.items()})

    def stamp(self, extractors: Collection[str] | None = None) -> Stamp:
        """The stamp of a document with nothing pending."""
        gnn = self.starter_gnn
        versions = self.labeller.version, PHRASES_VERSION, gnn and gnn.version
        labels = digest(*versions, self.meanings, self.config.min_confidence, [*self.extractors])
        votes = {
            vote_step(name, extractor.reads_neighbours): digest(extractor.version, length=12)
            for name, extractor in self.extractors.items()
            if extractors is None or name in extractors
        }
        inference = {INFERENCE: WHOLE} if gnn and (extractors is None or "starter" in extractors) else {}
        return {PARSE: self.analysis_version, ARCS: WHOLE, LABELS: labels, **votes, **inference}

    def vote(self, name: str, arcs: Sequence[Arc], around: Neighbourhood) -> list[Ballot]:
        extractor = self.extractors[name]
        votes = extractor.vote(arcs, around if extractor.reads_neighbours else Neighbourhood())
        kept = (vote for vote in votes if vote.score >= MIN_SCORE and vote.relation in self.config.relations)
        return [Ballot(name, extractor.version, replace(vote, score=round(float(vote.score), 4))) for vote in kept]

    def label(self, arc: Arc, ballots: Sequence[Ballot]) -> list[Label]:
        votes: dict[str, list[Vote]] = {}
        for ballot in ballots:
            votes.setdefault(ballot.extractor, []).append(ballot.vote)
        return self.labeller.label(arc, votes) if votes else []

    def try_out(self, text: str) -> None:
        """Load and use every model."""
        document = Document.of_text(text)
        arcs = list(arcs_of(document.kb_id, self.analyse([document])[0]))
        for name in self.extractors if arcs else ():
            self.vote(name, arcs, neighbourhood_of(arcs))


@lru_cache(maxsize=1)
def _shared_analyser(
    version: str,
    settings: TextSettings,
    pipeline: str,
    gazetteer: tuple[GazetteerEntry, ...],
    ner: Path | None,
    tagger: Path | None,
) -> Analyser:
    """spaCy stays loaded when only the relations or the extractors change."""
    return Analyser(settings, pipeline, gazetteer, ner, tagger)


def _state(path: Path | None) -> object:
    if path is None or not path.exists():
        return None
    stat = path.stat()
    return path, stat.st_mtime_ns, stat.st_size, stat.st_ino
