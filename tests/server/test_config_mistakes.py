import pytest

from kbbuilder import ConfigError, KnowledgeBase
from kbbuilder.config import load_config


@pytest.mark.parametrize("name", ["", " ", "_", "?!"])
def test_a_relation_needs_a_name(tmp_path, name):
    (tmp_path / "kbbuilder.toml").write_text(f'[relations."{name}"]\n')
    with pytest.raises(ConfigError, match="needs a name"):
        load_config(tmp_path)


def test_a_job_that_fails_on_its_config_is_in_the_history(kb, cli, tmp_path):
    (kb.folder / "kbbuilder.toml").write_text("min_confidense = 0.5")
    for command in (["build", tmp_path], ["ingest", tmp_path], ["extract"], ["train"]):
        cli(*command, status=1)
    (kb.folder / "kbbuilder.toml").unlink()
    runs = {(run.command, run.outcome, "min_confidense" in run.error) for run in kb.runs()}
    assert runs == {(command, "failed", True) for command in ("build", "ingest", "extract", "train")}


@pytest.mark.slow
def test_it_is_recorded_although_the_local_server_takes_its_settings_from_that_config(tmp_path):
    KnowledgeBase(tmp_path).start_server()
    (tmp_path / "kbbuilder.toml").write_text("[server")
    try:
        with KnowledgeBase(tmp_path) as kb, pytest.raises(ConfigError):
            kb.extract()
        (tmp_path / "kbbuilder.toml").rename(tmp_path / "broken.toml")
        with KnowledgeBase(tmp_path) as kb:
            assert [run.outcome for run in kb.runs()] == ["failed"]
        (tmp_path / "broken.toml").rename(tmp_path / "kbbuilder.toml")
    finally:
        assert KnowledgeBase(tmp_path).stop_server()
