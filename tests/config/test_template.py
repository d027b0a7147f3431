import re
import tomllib
from pathlib import Path

import pytest

from kbbuilder import KnowledgeBase
from kbbuilder.config import Config, Relation, ServerSettings, TextSettings, TrainingSettings, load_config
from kbbuilder.config.model import EntityType, GnnSettings
from kbbuilder.errors import ConfigError
from kbbuilder.extractors.patterns import PatternExtractor
from kbbuilder.extractors.protocol import Context

SECTIONS = (TextSettings, TrainingSettings, GnnSettings, ServerSettings, EntityType, Relation)
KEYS = {"min_confidence", "builtin_relations", *(key for section in SECTIONS for key in section.model_fields)}


def test_init_changes_no_setting_and_never_overwrites(tmp_path):
    kb = KnowledgeBase(tmp_path / "new" / "kb")
    path = kb.init()
    assert kb.config == load_config(tmp_path)
    path.write_text("min_confidence = 0.9")
    with pytest.raises(ConfigError, match="already exists"):
        kb.init()
    assert path.read_text() == "min_confidence = 0.9"


def test_every_commented_setting_is_valid_and_shows_its_default(tmp_path, analyser):
    path = KnowledgeBase(tmp_path).init()
    text = re.sub(r"(?m)^# ", "", path.read_text("utf-8"))
    path.write_text(text, "utf-8")
    config = load_config(tmp_path)
    assert set(re.findall(r"(?m)^(\w+) =", text)) == KEYS
    assert set(tomllib.loads(text)["relations"]) == {"supplies", "owned_by"}
    examples = {"text": {"gazetteer"}, "server": {"maven_mirror", "conda_mirror"}, "relations": True}
    examples |= {"training": {"tagged_text"}, "entities": True}
    assert config.model_dump(exclude=examples) == Config().model_dump(exclude=examples)
    assert PatternExtractor(Context(config, tmp_path, analyser.analyse, "")).version


def test_the_manual_lists_every_key():
    page = (Path(__file__).parents[2] / "docs/configuration.md").read_text("utf-8")
    assert {key for key in KEYS if f"`{key}`" not in page} == set()
