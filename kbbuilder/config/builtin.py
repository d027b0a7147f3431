"""The built-in relations, and how a config chooses among them and adds to them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from kbbuilder.config.model import Relation, relationship_type

_DECLARED = tomllib.loads(files(__package__).joinpath("builtin.toml").read_text("utf-8"))
ACROSS_DOCUMENTS: frozenset[str] = frozenset(_DECLARED["across_documents"])
GROUPS: Mapping[str, list[str]] = _DECLARED["groups"]
MORE_EXACT: Mapping[str, list[str]] = _DECLARED["more_exact"]
MAJORITY: Mapping[str, str] = _DECLARED["majority"]
SAME_POST: Mapping[str, str] = {name: post for post, names in _DECLARED["same_post"].items() for name in names}
OTHER_NAMES: Mapping[str, str] = _DECLARED["other_names"]


@cache
def builtin_relations() -> Mapping[str, Relation]:
    return {name: Relation(builtin=True, **keys) for name, keys in _DECLARED["relations"].items()}


def with_builtin(chosen: bool | tuple[str, ...], tables: Mapping[str, Any]) -> dict[str, Any]:
    """The tables of the chosen built-in relations, and the user's. Raises ValueError for a name that is none."""
    names = {name for each in (builtin_relations() if chosen is True else chosen or ()) for name in _meant(each)}
    taken = {relationship_type(name) for name in tables}
    taken -= {relationship_type(name) for name in _DECLARED["extended_by_name"]}
    free = (name for name in builtin_relations() if name in names and relationship_type(name) not in taken)
    merged = {name: builtin_relations()[name].model_dump() for name in free}
    for name, own in tables.items():
        extends = isinstance(own, dict) and own.get("builtin", name in names and name in _DECLARED["extended_by_name"])
        if extends is True and name not in builtin_relations():
            raise ValueError(f"relations.{name}.builtin: there is no built-in relation of that name")
        merged[name] = builtin_relations()[name].model_dump() | own if extends is True else own
        ends_with = own.get("ends_with") if isinstance(own, dict) else None
        for other in ends_with if isinstance(ends_with, list) else ():
            if other == name or other not in [*tables, *builtin_relations()]:
                raise ValueError(f"relations.{name}.ends_with: {other!r} is not another relation, such as 'died_on'")
    return merged


def _meant(name: str) -> list[str]:
    if name not in GROUPS and name not in builtin_relations():
        raise ValueError(
            f"builtin_relations: {name!r} is neither a group ({', '.join(GROUPS)}) "
            f"nor a built-in relation ({', '.join(sorted(builtin_relations()))})"
        )
    return GROUPS.get(name, [name])
