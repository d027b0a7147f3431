"""Which folders may change a graph. One with other settings would label every document again, and erase facts.

The graph keeps a hash of the settings that it follows, and a folder keeps a note of the settings that it last gave to
each graph. A folder may write if it has the graph's settings, or if its note shows that it had them before an edit.
"""

import hashlib
import os
import socket
from functools import lru_cache
from pathlib import Path

import msgspec

from kbbuilder.atomic import atomic_write
from kbbuilder.config import builtin_relations
from kbbuilder.errors import StrangerError
from kbbuilder.extractors.methods import METHODS
from kbbuilder.extractors.store import current_model, pointers
from kbbuilder.graph import Database, Transaction, pending, root
from kbbuilder.graph.root import Owner
from kbbuilder.records import digest
from kbbuilder.records.stamps import extractors_in
from kbbuilder.runtime.connection import OwnDatabase
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.portable_files import named_paths

NOTE_FILE = ".kbbuilder-graphs.json"
_FOLDERS_KEPT = 100


def claim_graph(database: Database, models: Models, *, take_over: bool = False) -> None:
    """Call this before changing a graph. It raises `StrangerError` if the graph follows another folder's settings."""
    settings, owner = _settings_of(models), database.read(root.owner)
    is_noted = _notes(models.folder).get(owner.store) == [settings] or _address(models.folder) in owner.folders
    if owner.settings != settings or not is_noted:
        database.write(_claim, models, settings, take_over or isinstance(database, OwnDatabase))
        if owner.settings != settings:
            _note(models.folder, owner.store, [settings])


def check_graph(database: Database, models: Models) -> None:
    """Raise what `claim_graph` would, and change nothing."""
    if not isinstance(database, OwnDatabase):
        database.read(lambda tx: _check(tx, root.owner(tx), models))


def _claim(tx: Transaction, models: Models, settings: str, is_entitled: bool) -> None:
    owner = root.owner(tx)
    if not is_entitled:
        _check(tx, owner, models)
    folders = owner.folders if owner.settings == settings else []
    # The old settings stay in the note until the commit, so that it is true whether or not that succeeds.
    if not _note(models.folder, owner.store, sorted({owner.settings or settings, settings})):
        folders = sorted({*folders[-_FOLDERS_KEPT:], _address(models.folder)})
    root.set_owner(tx, settings, folders)


def _check(tx: Transaction, owner: Owner, models: Models) -> None:
    folder, noted = models.folder, _notes(models.folder).get(owner.store, [])
    if owner.settings == _settings_of(models) or owner.settings in noted:
        return
    if _address(folder) in owner.folders and folder.is_dir():
        return
    if owner.settings is None and not (loss := _loss(tx, owner, models)):
        return
    if not folder.is_dir():
        cause = f"this graph was built with a config or trained models, but there is no folder {folder}"
    elif owner.settings is None:
        cause = f"this graph was built with other settings: {folder} {loss}"
    elif noted:
        cause = f"another folder has given this graph a config or models that {folder} does not have"
    else:
        cause = f"this graph belongs to a folder whose config or models differ from those of {folder}"
    if owner.settings and folder.is_dir() and not os.access(folder, os.W_OK):
        raise StrangerError(
            f"{cause}. Nothing was changed. That folder is read-only, so once edited it is known only by its path and "
            "host name, and a new container has a new host name. If it is the graph's own folder, run "
            "`kbbuilder take-over`, which makes the graph follow its settings and can erase facts. To avoid this at "
            "the next edit, first make the folder writable or give the container a fixed host name (--hostname)"
        )
    raise StrangerError(
        f"{cause}. Nothing was changed. Name the graph's own folder with --kb or KBBUILDER_KB, or use an up-to-date "
        "copy of it. To make the graph follow this folder's settings instead, which can erase facts, "
        "run `kbbuilder take-over`"
    )


def _loss(tx: Transaction, owner: Owner, models: Models) -> str | None:
    """For a graph that does not name its settings: what it was built with and this folder lacks."""
    if not (owner.configured or models.is_configured):
        return None
    if not models.is_configured:
        return "has no config and no trained models"
    config, traces = models.config, root.traces_of_settings(tx)
    if undeclared := sorted({*traces.relations} - config.relations.keys()):
        return f"does not declare {', '.join(undeclared)}"
    if traces.least_confidence is not None and traces.least_confidence < config.min_confidence:
        return "has a higher min_confidence"
    if traces.gazetteer and not config.text.gazetteer:
        return "has no gazetteer"
    voted = {name for stamp in pending.stamps(tx) for name in extractors_in(stamp)}
    untrained = sorted(
        name for name in voted & METHODS.keys() if name in models.idle and not current_model(models.models_folder, name)
    )
    return f"has no model for {', '.join(untrained)}" if untrained else None


@lru_cache(maxsize=1)
def _settings_of(models: Models) -> str:
    """A hash of what the user chose, which is the same wherever the folder lies."""
    config, builtin = models.config, builtin_relations()
    chosen = config.model_dump(mode="json", exclude_defaults=True, exclude={"server"})
    chosen["relations"] = {
        name: own for name, own in chosen.get("relations", {}).items() if config.relations[name] != builtin.get(name)
    }
    for key, path in named_paths(config).items():
        section, _, name = key.partition(".")
        chosen[section][name] = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else path.name
    names = [pointer.parent.name for pointer in pointers(models.models_folder)]
    trained = {name: model.version for name in names if (model := current_model(models.models_folder, name))}
    return digest({key: value for key, value in chosen.items() if value != {}}, trained)


def _address(folder: Path) -> str:
    return digest(socket.gethostname(), str(folder))


def _notes(folder: Path) -> dict[str, list[str]]:
    try:
        return msgspec.json.decode((folder / NOTE_FILE).read_bytes(), type=dict[str, list[str]])
    except (OSError, msgspec.DecodeError):
        return {}


def _note(folder: Path, store: str, settings: list[str]) -> bool:
    """Returns False for a folder that is read-only or does not exist."""
    try:
        with atomic_write(folder / NOTE_FILE) as file:
            file.write(msgspec.json.encode(_notes(folder) | {store: settings}))
    except OSError:
        return False
    return True
