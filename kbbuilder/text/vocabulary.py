"""Finds a spaCy pipeline's word vectors on disk."""

from pathlib import Path

from kbbuilder.errors import ConfigError


def vocabulary_folder(pipeline: str) -> Path:
    """`pipeline` is a folder or an installed package."""
    from spacy.util import get_package_path

    home = Path(pipeline) if Path(pipeline).is_dir() else get_package_path(pipeline)
    if not (found := [*home.glob("vocab/key2row"), *home.glob("*/vocab/key2row")]):
        raise ConfigError(
            f"training.word_vectors: {pipeline} has no word vectors; name a pipeline such as en_core_web_md"
        )
    return found[0].parent
