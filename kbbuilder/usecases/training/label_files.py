"""Reads a file of labelled sentences as verdicts on the declared relations."""

from collections.abc import Iterable
from pathlib import Path

from kbbuilder.config import Config, relationship_type
from kbbuilder.errors import InputError
from kbbuilder.records.stored import Verdict
from kbbuilder.sources import read_labelled, source_of


def read_verdicts(path: Path, config: Config) -> list[Verdict]:
    """A file of labelled sentences. "No relation" rules out those that the file names or, if it names none, all."""
    source = source_of(path)
    sentences = read_labelled(path)
    names = declared_names(config, (each.relation for each in sentences if each.relation), source)
    among = tuple(sorted(set(names.values()) or config.relations))
    return [
        Verdict(
            each.text,
            each.head,
            each.tail,
            names[each.relation] if each.relation else None,
            holds=each.holds,
            among=among,
            head_type=each.head_type,
            tail_type=each.tail_type,
            document=each.document,
            source=source,
        )
        for each in sentences
    ]


def declared_names(config: Config, given: Iterable[str], source: str) -> dict[str, str]:
    """The declared relation that each of these spellings means: "Works for" is works_for."""
    declared = {relationship_type(name): name for name in config.relations}
    spellings = sorted(set(given))
    if unknown := [name for name in spellings if relationship_type(name) not in declared]:
        raise InputError(
            f"{source} names relations that are not declared: {', '.join(map(repr, unknown[:20]))}. "
            f'Add a table such as [relations."{unknown[0]}"] to kbbuilder.toml for each; nothing was imported'
        )
    return {name: declared[relationship_type(name)] for name in spellings}
