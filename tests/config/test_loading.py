import pytest

from kbbuilder.config import builtin_relations, load_config
from kbbuilder.config.builtin import GROUPS
from kbbuilder.errors import ConfigError


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "kbbuilder.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path)

    return load


def test_the_users_relations_are_added_to_the_builtin_ones(load):
    config = load(
        '[relations.supplies]\r\nhead = ["org"]\r\n[relations.spouse]\r\npatterns = ["{head} wed {tail}"]', "utf-8-sig"
    )
    assert set(config.relations) == {*builtin_relations(), "supplies"}
    assert config.relations["supplies"].head == ("ORG",)
    assert config.relations["spouse"].symmetric
    assert config.relations["spouse"].patterns == ("{head} wed {tail}",)
    assert set(load("builtin_relations = false\n[relations.supplies]").relations) == {"supplies"}


def test_files_are_found_from_the_knowledge_bases_folder(load, tmp_path):
    assert load('[text]\ngazetteer = "genes.csv"').text.gazetteer == tmp_path / "genes.csv"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[relations.r]\npaterns = []", "unknown key relations.r.paterns: did you mean 'patterns'"),
        ("[text]\nzzz = 1", "unknown key text.zzz: the keys here are pipeline"),
        ('[relations.r]\nhead = "ORG"', r'relations.r.head: must be a list, as in \["ORG"\]'),
        ('[relations.r]\nseeds = ["A", "B"]', "relations.r.seeds: must be a list of pairs"),
        ('[relations.r]\ntemplates = ["{head} sells"]', "relations.r.templates: .* must hold {head} and {tail}"),
        ('[relations.r]\nexamples = ["A sells B"]', "relations.r.examples: .* must mark both arguments"),
        ("min_confidence = 70", "min_confidence: must be less than or equal to 1"),
        ('[relations."Owned by"]', "'owned_by' and 'Owned by' would both be OWNED_BY"),
        ("[relations.r", "kbbuilder.toml: .*"),
    ],
)
def test_a_mistake_names_the_key_and_the_fix(load, text, message):
    with pytest.raises(ConfigError, match=message):
        load(text)


def test_another_encoding_is_named(load):
    with pytest.raises(ConfigError, match="save it as UTF-8"):
        load("min_confidence = 0.5", "utf-16")


def test_builtin_relations_can_be_chosen_by_name_or_group(load):
    assert set(load('builtin_relations = ["places", "sued"]').relations) == {*GROUPS["places"], "sued"}
    assert set(load(f"builtin_relations = {list(GROUPS)}").relations) == set(builtin_relations())
    with pytest.raises(ConfigError, match="'firms' is neither a group"):
        load('builtin_relations = ["firms"]')
    with pytest.raises(ConfigError, match="builtin_relations: must be true, false or a list"):
        load("builtin_relations = 3")


def test_a_relation_declared_under_one_of_the_later_names_is_the_users_own(load):
    relations = load('[relations.supplies]\nhead = ["PERSON"]\n[relations."Located in"]').relations
    assert (relations["supplies"].builtin, relations["supplies"].tail) == (False, ())
    assert "located_in" not in relations
    extended = load('[relations.supplies]\nbuiltin = true\npatterns = ["{head} equips {tail}"]').relations["supplies"]
    assert (extended.builtin, extended.tail, len(extended.patterns)) == (True, ("ORG",), 1)
    with pytest.raises(ConfigError, match="no built-in relation of that name"):
        load("[relations.equips]\nbuiltin = true")
