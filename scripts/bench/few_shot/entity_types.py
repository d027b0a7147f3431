"""Teaches a knowledge base entity types from their descriptions and a few names, and reads back its mentions."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE
from kbbuilder.records import Document
from kbbuilder.runtime.models import Models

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


def learn_types(kb: KnowledgeBase, config: str) -> None:
    (kb.folder / CONFIG_FILE).write_text(config, "utf-8")
    report = kb.train(extractors=["entities"])
    if report.models[0].state != "trained":
        raise SystemExit(f"training failed: {report}")


def mentions_of(kb: KnowledgeBase, documents: Sequence[Document], types: Iterable[str]) -> dict[str, set[Typed]]:
    """By document id. Pronouns and descriptions are left out, since the gold data marks none."""
    wanted, found = set(types), defaultdict(set)
    for document, parse in zip(documents, Models(kb.folder).analyse(documents), strict=True):
        found[document.id] = {(m.start, m.end, m.type) for m in parse.mentions if m.kind == "name" and m.type in wanted}
    return found
