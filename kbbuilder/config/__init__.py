"""The settings in kbbuilder.toml."""

from kbbuilder.config.builtin import builtin_relations
from kbbuilder.config.loading import CONFIG_FILE, kb_folder, load_config, write_template
from kbbuilder.config.model import (
    Config,
    EntityType,
    Relation,
    ServerSettings,
    TextSettings,
    TrainingSettings,
    relationship_type,
)

__all__ = [
    "CONFIG_FILE",
    "Config",
    "EntityType",
    "Relation",
    "ServerSettings",
    "TextSettings",
    "TrainingSettings",
    "builtin_relations",
    "kb_folder",
    "load_config",
    "relationship_type",
    "write_template",
]
