import tomllib

import pytest

from kbbuilder.config import CONFIG_FILE, load_config, write_template
from kbbuilder.config.editing import add_to_relation

LISTS = {"patterns": ["{head} beat {tail}"], "seeds": [["Acme", "Borex"], ["Cyntek", "Dalco"]]}
LAYOUTS = {
    "table": '[relations.beat]  # ours\nseeds = [\n    ["Acme", "Borex"],  # sure\n]\n\n# about text\n[text]\n',
    "scattered": '[relations.beat]\nseeds = [["Acme", "Borex"]]\n[text] # about text\n[relations.other]\nhead = []',
    "inline": 'relations = { beat = { seeds = [["Acme", "Borex"]] } }  # ours\n',
    "inline relation": '[relations]\nbeat = { seeds = [["Acme", "Borex"]] }  # ours\n[text]\n',
    "dotted": 'relations.beat.seeds = [["Acme", "Borex"]]  # ours\nmin_confidence = 0.8\n',
}


@pytest.mark.parametrize("name", ["beat", "lost to"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_the_relation_changes_however_the_file_is_laid_out(tmp_path, layout, name):
    (tmp_path / CONFIG_FILE).write_text(LAYOUTS[layout])
    text = add_to_relation(tmp_path, name, LISTS).read_text()
    expected = tomllib.loads(LAYOUTS[layout])
    expected["relations"][name] = LISTS
    assert tomllib.loads(text) == expected
    assert text.count("#") == LAYOUTS[layout].count("#")


def test_a_folder_without_a_config_gets_the_commented_one(tmp_path):
    template = write_template(tmp_path / "other").read_text()
    assert add_to_relation(tmp_path, "beat", LISTS).read_text().startswith(template)
    assert load_config(tmp_path).relations["beat"].patterns == ("{head} beat {tail}",)


def test_names_stay_text(tmp_path):
    name, seed = 'a.b"]\n[text', ('Acme"]]\nmin_confidence = 0.1 # \\', "Bo\x1b\x7f'''\u2028rex")
    add_to_relation(tmp_path, name, {"seeds": [list(seed)]})
    assert load_config(tmp_path).relations[name].seeds == (seed,)


def test_a_linked_windows_file_stays_so(tmp_path):
    target = tmp_path / "shared.toml"
    target.write_bytes(b"\xef\xbb\xbf# caf\xc3\xa9\r\nmin_confidence = 0.8")
    target.chmod(0o640)
    (tmp_path / CONFIG_FILE).symlink_to(target)
    add_to_relation(tmp_path, "beat", LISTS)
    written = target.read_bytes()
    assert written.count(b"\n") == written.count(b"\r\n") > 3
    assert "# café" in written.decode()
    assert target.stat().st_mode & 0o777 == 0o640
    assert load_config(tmp_path).min_confidence == 0.8
