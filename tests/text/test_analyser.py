import pickle
import re
import shutil
import subprocess
import sys

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from kbbuilder.config import TextSettings
from kbbuilder.errors import ConfigError
from kbbuilder.records import Document, Tag
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.text import Analyser, analysis_version
from kbbuilder.text import pipeline as running

TEXTS = [
    "Nora Voss founded Norvane in Leeds. She was the best of its leaders, and the mice were running.",
    "🎉 Zoe\u0308 Lund [3] married Tom\nReed in Oslo.\0 They moved to Paris.",
    "",
    "Kelder Mills, which Norvane bought in 1990, doesn't employ Tom Reed.",
]


def mentions(parse):
    return [mention for sentence in parse.sentences for mention in sentence.mentions]


def tag(text, part, label, entity=None):
    return Tag(text.index(part), text.index(part) + len(part), label, entity)


def test_offsets_count_code_points_of_the_stored_text(parse):
    found = mentions(parse(TEXTS[1]))[:3]
    assert [(TEXTS[1][each.start : each.end], each.text) for each in found] == [
        ("Zoe\u0308 Lund", "Zoë Lund"),
        ("Tom\nReed", "Tom Reed"),
        ("Oslo", "Oslo"),
    ]


BITS = ["Nora Voss", " met ", "Leeds", "she", " who ", "1990", "–", "-", ". ", "Inc.", "\n", "(", ")", '"', "'s", ", "]
BITS += ["[1]", "ﬁ", "\ud800", " of ", " CEO ", "Dr.", " May ", " and "]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(BITS), max_size=25).map("".join), st.lists(st.integers(0, 60), max_size=4))
def test_any_text_gives_well_formed_sentences(analyser, text, edges):
    tags = tuple(Tag(start, start + 4, "U-") for start in edges)
    for sentence in analyser.analyse([Document("id", "id", "", text, tags=tags)])[0].sentences:
        assert sentence.text == text[sentence.start : sentence.end]
        assert list(sentence.starts) == sorted(sentence.starts)
        assert all(word.strip() and sentence.lineage(index) for index, word in enumerate(sentence.words))
        done = 0
        for mention in sentence.mentions:
            assert sentence.start <= mention.start == sentence.starts[mention.first] < mention.end <= sentence.end
            assert done <= mention.first <= mention.root < mention.stop <= len(sentence.words)
            done = mention.stop


def test_a_parse_does_not_depend_on_its_batch(analyser):
    documents = [Document.of_text(text) for text in TEXTS]
    alone = [analyser.analyse([document])[0] for document in documents]
    assert analyser.analyse(documents[::-1] * 5) == alone[::-1] * 5


def test_lemmas_are_those_of_the_whole_pipeline(parse, pipeline):
    nlp = spacy.load(pipeline)
    for text in (TEXTS[0] + " Voss and Reed were happier.", TEXTS[3]):
        for sentence in parse(text).sentences:
            assert list(sentence.lemmas) == [token.lemma_.lower() for token in nlp(sentence.text)]


def test_a_pipeline_that_has_met_too_many_words_starts_afresh(analyser, parse, monkeypatch):
    before, old = parse(TEXTS[0]), analyser._pipeline._nlp
    monkeypatch.setattr(running, "MAX_LEXEMES", 0)
    assert parse(TEXTS[0]) == before
    assert analyser._pipeline._nlp is not old


def test_a_sentence_of_500_names_stays_whole(parse):
    names = [f"Nora V{a}ss{b}n{c}" for a in "aeiou" for b in "aeiou" for c in "bcdfghklmnpqrstvwxyz"]
    (sentence,) = parse(f"Norvane hired {', '.join(names)}.").sentences
    assert len(set(names) & {mention.text for mention in sentence.mentions}) > 490


@pytest.mark.parametrize("name", ["Z" + "o" * 9000, "Zorb " * 1800, "Z" + "!" * 9000])
def test_a_huge_name_loses_nothing_else(parse, name):
    found = [mention.text for mention in mentions(parse(f"Nora Voss met {name} in Leeds. Tom Reed lives in Oslo."))]
    assert {"Nora Voss", "Leeds", "Tom Reed", "Oslo"} <= set(found)
    assert max(map(len, found)) <= 200


def test_given_mentions_force_token_edges_and_share_a_sentence(parse):
    text = "We saw antiNorvane posters. The old water pump was in Leeds."
    parsed = parse(text, tags=(tag(text, "Norvane", "U-ORG", "Q1"), tag(text, "water pump", "U-")))
    (sentence,) = parsed.sentences
    assert {("Norvane", "ORG"), ("water pump", "CONCEPT")} <= {(each.text, each.type) for each in sentence.mentions}
    assert [entity.name for entity in parsed.entities if entity.external_id == "Q1"] == ["Norvane"]


def test_a_bare_tag_takes_the_pipelines_type(parse):
    text = "She moved to France in 1990."
    tags = tuple(tag(text, part, "U-") for part in ("She", "France", "1990"))
    found = [(each.type, each.kind) for each in mentions(parse(text, tags=tags))]
    assert found == [("PERSON", "pronoun"), ("GPE", "name"), ("DATE", "date")]


def test_a_fully_tagged_text_has_no_other_names(parse):
    text = "Nora Voss left France for Norvane\nKelder hired Reed"
    labels = ["I-PER", "I-PER", "O", "O", "O", "I-ORG", "I-ORG", "O", "I-PER"]
    tags = tuple(Tag(*word.span(), label) for word, label in zip(re.finditer(r"\S+", text), labels, strict=True))
    found = [(each.text, each.type) for each in mentions(parse(text, tags=tags, fully_tagged=True))]
    assert found == [("Nora Voss", "PERSON"), ("Norvane", "ORG"), ("Kelder", "ORG"), ("Reed", "PERSON")]


def test_an_unusable_pipeline_is_explained(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    for name, message in ((str(tmp_path), "no dependency parser"), ("no_such_pipeline", "cannot be loaded")):
        with pytest.raises(ConfigError, match=message):
            Analyser(TextSettings(), name).analyse([Document.of_text("Voss left.")])


def test_a_pipeline_of_the_users_own_making_is_used(pipeline, tmp_path):
    nlp = spacy.load(pipeline, exclude=["lemmatizer", "ner"])
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PART", "pattern": "flux valve"}])
    nlp.to_disk(tmp_path)
    (parsed,) = Analyser(TextSettings(), str(tmp_path)).analyse([Document.of_text("Norvane makes the flux valve.")])
    assert ("flux valve", "PART") in [(each.text, each.type) for each in mentions(parsed)]


def test_a_used_analyser_travels_without_its_models(analyser, parse):
    parse(TEXTS[0])
    assert len(pickle.dumps(analyser)) < 2000


def test_the_version_follows_contents_and_not_paths(tmp_path):
    one, other, plain = tmp_path / "one", tmp_path / "other", TextSettings()
    one.mkdir()
    (one / "weights").write_text("1")
    shutil.copytree(one, other)
    entries = [GazetteerEntry("1", "Norvane", "ORG"), GazetteerEntry("2", "Kelder", "ORG")]
    assert analysis_version(plain, str(one), entries) == analysis_version(plain, str(other), entries[::-1])
    (other / "weights").write_text("2")
    versions = [
        analysis_version(plain, str(one)),
        analysis_version(plain, str(other)),
        analysis_version(plain, str(one), entries),
        analysis_version(plain, str(one), ner=other),
        analysis_version(TextSettings(concepts=True), str(one)),
    ]
    assert len(set(versions)) == len(versions)


def test_the_version_needs_no_spacy():
    code = (
        "import sys; from kbbuilder.config import TextSettings; from kbbuilder.text import analysis_version;"
        "analysis_version(TextSettings(), 'en_core_web_sm'); sys.exit('spacy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
