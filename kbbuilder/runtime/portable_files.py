"""The files that a knowledge base needs besides its config and graph. They go into a dump, and travel to a cluster."""

from collections.abc import Iterable, Iterator, Mapping
from glob import glob
from pathlib import Path

from kbbuilder.config import Config
from kbbuilder.extractors.store import current_model, pointers

MODELS = "models"
EVALUATION = "evaluation.json"
CARRIED = "carried"
"""The folder for copies of what the config names."""


def named_paths(config: Config) -> dict[str, Path]:
    """The files and folders that settings name, by key, such as `text.gazetteer`."""
    sections = {"text": config.text, "training": config.training}
    return {
        f"{section}.{key}": Path(value)
        for section, settings in sections.items()
        for key, value in settings
        if isinstance(value, str | Path) and Path(value).is_absolute()
    }


def carried(key: str, path: Path) -> Path:
    """Where the copy goes, relative to the folder. A file keeps its name, whose suffix tells its format."""
    return Path(CARRIED, key, path.name)


def portable_files(models: Path, model_files: Iterable[Path], named: Mapping[str, Path]) -> dict[str, Path]:
    """These files below `models` and those of the `named` paths, by the relative name under which each travels."""
    files = {Path(MODELS, file.relative_to(models)).as_posix(): file for file in model_files}
    for key, path in named.items():
        files |= {(carried(key, path) / file.relative_to(path)).as_posix(): file for file in files_at(path)}
    return files


def files_at(path: Path) -> Iterator[Path]:
    """The file, or those below the folder but for hidden ones, such as a clone's `.git`. Links are followed."""
    if not path.is_dir():
        yield path
        return
    yield from filter(Path.is_file, (path / name for name in sorted(glob("**", root_dir=path, recursive=True))))  # noqa: PTH207


def model_files_in_use(models_folder: Path) -> Iterator[Path]:
    for pointer in pointers(models_folder):
        if model := current_model(models_folder, pointer.parent.name):
            yield from (pointer, *files_at(model.folder))
