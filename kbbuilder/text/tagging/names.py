"""The names that a tagger found in its sample, kept beside it so that `review` can ask about them."""

from collections import defaultdict
from collections.abc import Iterable
from math import log1p
from pathlib import Path

import msgspec

from kbbuilder.errors import ModelError
from kbbuilder.text.linking.keys import term_key

MAX_NAMES = 1000
LEAST_DOUBT = 0.1
"""A common name is worth a question however sure the tagger is."""
_FILE = "names.json"


class FoundName(msgspec.Struct, frozen=True, array_like=True):
    name: str
    type: str
    chance: float
    count: int
    document: str
    """The `kb_id` of one that mentions it, with the offsets there of a sentence and of the mention."""
    sentence: tuple[int, int]
    place: tuple[int, int]


def most_telling(mentions: Iterable[FoundName]) -> list[FoundName]:
    """One for each name and type. The common and the doubtful come first."""
    groups: dict[tuple[str, str], list[FoundName]] = defaultdict(list)
    for each in mentions:
        groups[term_key(each.name), each.type].append(each)
    names = [
        msgspec.structs.replace(own[0], count=len(own), chance=round(sum(each.chance for each in own) / len(own), 3))
        for own in groups.values()
    ]
    return sorted(names, key=lambda each: -log1p(each.count) * (1 - each.chance + LEAST_DOUBT))[:MAX_NAMES]


def save_names(folder: Path, names: list[FoundName]) -> None:
    (folder / _FILE).write_bytes(msgspec.json.encode(names))


def load_names(folder: Path) -> list[FoundName]:
    try:
        return msgspec.json.decode((folder / _FILE).read_bytes(), type=list[FoundName])
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"cannot read {folder / _FILE}: {error}. Run `kbbuilder train`") from error
