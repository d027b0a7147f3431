"""Trains the two models that find entities: one for the types under [entities], and one for other tagged types."""

from collections.abc import Collection, Iterator, Sequence
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.errors import ConfigError, IdleError
from kbbuilder.extractors.learning import Summary
from kbbuilder.extractors.store import current_model
from kbbuilder.graph import Database, documents, training
from kbbuilder.records import Document, Refusal, digest
from kbbuilder.records.parses import ENGLISH
from kbbuilder.records.teaching import Outcome
from kbbuilder.runtime.models import NER, TAGGER, Models
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched
from kbbuilder.runtime.progress import plural
from kbbuilder.sources import read
from kbbuilder.text import Analyser, analysis_version, language_of, train_ner
from kbbuilder.text.given import tagged
from kbbuilder.text.held_out import HeldOutScore
from kbbuilder.text.iob import entity_type
from kbbuilder.text.tagging.learner import LEAST_SHARE, SAMPLE_CHARS, TaggerReport, train_tagger
from kbbuilder.text.tagging.phrases import PhraseEncoder
from kbbuilder.usecases.training.fitting import Basis, fit_and_publish, last_outcome, retire
from kbbuilder.usecases.training.training_data import TrainingData

MAX_TAGGED_DOCUMENTS = 50_000
MAX_TAGGED_CHARS = 3_000_000
SAMPLE_DOCUMENTS = 5_000
SHOWN = 8


def learn_entities(database: Database, pool: WorkerPool, if_stale: bool, only: Collection[str]) -> Iterator[Outcome]:
    """Says nothing of a model that has no material and never had."""
    if {NER, TAGGER}.isdisjoint(only):
        return
    models, marked = pool.models, _tagged_documents(database, pool.models)
    own = set(map(entity_type, models.config.entities))
    types = {mention.type for document in marked for mention in tagged(document)}
    if TAGGER in only:
        if own:
            yield _tagger(database, pool, marked if types & own else [], if_stale)
        elif current_model(models.models_folder, TAGGER):
            yield retire(models.models_folder, TAGGER, "no type is declared under [entities]")
    if NER in only:
        if marked and not (types and types <= own):
            yield _recogniser(models, marked, own, if_stale)
        elif current_model(models.models_folder, NER):
            reason = "every tagged type is declared under [entities]" if marked else "there are no tagged documents"
            yield retire(models.models_folder, NER, reason)


def _tagger(database: Database, pool: WorkerPool, marked: Sequence[Document], if_stale: bool) -> Outcome:
    models, config = pool.models, pool.models.config

    def learn(folder: Path) -> Summary:
        if language_of(models.pipeline) != ENGLISH:
            raise IdleError("descriptions teach entity types in English only; use a gazetteer or tagged text instead")
        analyser, encode = Analyser(config.text, models.pipeline), PhraseEncoder(config.training.phrase_model)
        sample = [each for each in _first_documents(database) if not each.fully_tagged]
        report = train_tagger(config.entities, sample, marked, models.gazetteer, analyser, encode, folder)
        return Summary((), list(_described(report)))

    material = digest(
        {name: each.model_dump() for name, each in config.entities.items()},
        [each.version for each in marked],
        [analysis_version(config.text, models.pipeline, models.gazetteer), version("kbbuilder")],
    )
    basis = Basis(material, TrainingData(database, pool).sketch)
    last = last_outcome(models.models_folder, TAGGER, basis) if if_stale else None
    return last or fit_and_publish(models, TAGGER, basis, learn)


def _recogniser(models: Models, marked: Sequence[Document], others: Collection[str], if_stale: bool) -> Outcome:
    seed = models.config.training.seed

    def learn(folder: Path) -> Summary:
        report = train_ner(marked, models.pipeline, folder, seed, others)
        finds = f"finds {', '.join(report.types)}, from {report.trained_on:,} sentences"
        return Summary((), [finds, *_scored(report.score)])

    basis = Basis(digest([each.version for each in marked], sorted(others), models.config.text.pipeline, seed))
    last = last_outcome(models.models_folder, NER, basis) if if_stale else None
    return last or fit_and_publish(models, NER, basis, learn)


def _tagged_documents(database: Database, models: Models) -> list[Document]:
    """Those of `training.tagged_text` and of the graph, in an order that depends on their texts alone."""
    sizes = {each.kb_id: each.chars for each in database.read(training.tagged_documents, MAX_TAGGED_DOCUMENTS)}
    found = [each.document for each in database.read(documents.parses, _within(sizes, MAX_TAGGED_CHARS))]
    if path := models.config.training.tagged_text:
        for each in read([path]):
            if isinstance(each, Refusal):
                raise ConfigError(f"training.tagged_text: {each}")
            if isinstance(each, Document):
                if not each.fully_tagged:
                    raise ConfigError(
                        f"training.tagged_text: {each.source} is not CoNLL or DocBin with a tag on every word"
                    )
                found.append(replace(each, kb_id=digest(each.text), id="", source=""))
    distinct = dict(sorted({digest(each.text): each for each in found}.items()))
    return [distinct[key] for key in _within({key: len(each.text) for key, each in distinct.items()}, MAX_TAGGED_CHARS)]


def _first_documents(database: Database) -> list[Document]:
    """By id, which is a random order."""
    sizes = database.read(documents.sizes, "", SAMPLE_DOCUMENTS)
    ids = _within({kb_id: min(size, LEAST_SHARE) for kb_id, size in sizes.items()}, SAMPLE_CHARS)
    batches = (database.read(documents.parses, batch) for batch in batched(ids, sizes.__getitem__, SAMPLE_CHARS))
    return sorted((each.document for batch in batches for each in batch), key=lambda each: each.kb_id)


def _within(sizes: dict[str, int], limit: int) -> list[str]:
    """The first keys, until their sizes reach the limit."""
    return [key for key, before in zip(sizes, accumulate(sizes.values(), initial=0), strict=False) if before < limit]


def _described(report: TaggerReport) -> Iterator[str]:
    also = f" and {report.tagged_sentences:,} tagged ones" if report.tagged_sentences else ""
    yield f"learnt from {plural(report.sentences, 'sentence')} of your documents{also}"
    for kind, names in report.names.items():
        above = report.supertypes.get(kind, kind)
        label = kind if above == kind else f"{kind} (a kind of {above})"
        if names:
            commonest = ", ".join(name for name, _ in names.most_common(SHOWN))
            yield f"{label}: {plural(names.total(), 'mention')}, most often {commonest}"
        else:
            yield f"{label}: none found; add examples that your documents mention, or word its description otherwise"
    if report.score:
        yield from _scored(report.score)
    else:
        yield "no tagged text says how many are right; `kbbuilder review --mentions` asks you about them"


def _scored(score: HeldOutScore) -> Iterator[str]:
    shares = f"precision {score.precision:.2f}, recall {score.recall:.2f}, F1 {score.f1:.2f}"
    yield f"{shares} on the {plural(score.mentions, 'mention')} of tagged text that was held out"
    if score.new_mentions:
        yield f"recall {score.new_recall:.2f} on the {score.new_mentions:,} of those whose names it had never met"
    else:
        yield "it had met all of those names, so expect less on documents that have others"
