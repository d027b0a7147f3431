"""Teaches entity types from their descriptions and a few names, and reads back their mentions."""

import json
import random
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from kbbuilder.config import Config
from kbbuilder.records import Document
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser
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
    """The mentions of the declared types by document id, as `train` and a build find them, with no database.

    Pronouns and descriptions are left out, since the gold data marks none.
    """
    settings = Config.model_validate(tomllib.loads(config))
    pipeline, encode = (
        spacy_pipeline(settings.text.pipeline, settings.server),
        PhraseEncoder(settings.training.phrase_model),
    )
    with TemporaryDirectory() as folder:
        train_tagger(settings.entities, training, (), (), Analyser(settings.text, pipeline), encode, Path(folder))
        parses = Analyser(settings.text, pipeline, tagger=Path(folder)).analyse(test)
    return {
        document.id: {
            (m.start, m.end, m.type) for m in parse.mentions if m.kind == "name" and m.type in settings.entities
        }
        for document, parse in zip(test, parses, strict=True)
    }
