"""Teaches entity types from their descriptions and a few names, and reads back their mentions."""

import json
import random
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from kbbuilder.config import Config
from kbbuilder.records import Document, Parse
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser, train_ner
from kbbuilder.text.held_out import HeldOutScore
from kbbuilder.text.tagging.learner import train_tagger
from kbbuilder.text.tagging.phrases import PhraseEncoder

NAMES = 10

Typed = tuple[int, int, str]


def draw_names(named: Iterable[tuple[str, str]], seed: int) -> dict[str, list[str]]:
    """For each type, ten of its distinct names. `named` are pairs of a name and its type."""
    names: dict[str, list[str]] = defaultdict(list)
    for name, kind in sorted(set(named)):
        names[kind].append(name)
    return {kind: random.Random(seed).sample(own, min(NAMES, len(own))) for kind, own in names.items()}


def declared(descriptions: Mapping[str, str], names: Mapping[str, Sequence[str]]) -> str:
    """A config, to which tables of relations can be added."""
    tables = [
        f"[entities.{kind}]\ndescription = {json.dumps(description)}\n"
        f"examples = {json.dumps(names.get(kind, []), ensure_ascii=False)}\n"
        for kind, description in descriptions.items()
    ]
    return "\n".join(["builtin_relations = false", *tables])


def learn_and_find(config: str, training: Sequence[Document], test: Sequence[Document]) -> dict[str, set[Typed]]:
    """The mentions of the declared types by document id, as `train` and a build find them, with no database."""
    return learn_from_tags(config, training, (), test)[0]


def learn_from_tags(
    config: str, training: Sequence[Document], tagged: Sequence[Document], test: Sequence[Document]
) -> tuple[dict[str, set[Typed]], HeldOutScore | None]:
    """The same with tagged text, and the score that `train` prints.

    Pronouns and descriptions are left out, since the gold data marks none.
    """
    settings = Config.model_validate(tomllib.loads(config))
    pipeline, encode = (
        spacy_pipeline(settings.text.pipeline, settings.server),
        PhraseEncoder(settings.training.phrase_model),
    )
    with TemporaryDirectory() as folder:
        analyser = Analyser(settings.text, pipeline)
        report = train_tagger(settings.entities, training, tagged, (), analyser, encode, Path(folder))
        parses = Analyser(settings.text, pipeline, tagger=Path(folder)).analyse(test)
    return _found(test, parses, settings.entities), report.score


def recognise_from_tags(
    tagged: Sequence[Document], test: Sequence[Document]
) -> tuple[dict[str, set[Typed]], HeldOutScore | None]:
    """The same for tagged types that the config does not declare."""
    settings = Config()
    pipeline = spacy_pipeline(settings.text.pipeline, settings.server)
    with TemporaryDirectory() as folder:
        report = train_ner(tagged, pipeline, Path(folder, "ner"))
        parses = Analyser(settings.text, pipeline, ner=Path(folder, "ner")).analyse(test)
    return _found(test, parses, report.types), report.score


def _found(test: Sequence[Document], parses: Sequence[Parse], types: Collection[str]) -> dict[str, set[Typed]]:
    return {
        document.id: {(m.start, m.end, m.type) for m in parse.mentions if m.kind == "name" and m.type in types}
        for document, parse in zip(test, parses, strict=True)
    }
