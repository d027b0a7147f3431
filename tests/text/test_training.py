import re

import pytest

from kbbuilder.config import TextSettings
from kbbuilder.errors import IdleError
from kbbuilder.records import Document, Tag
from kbbuilder.text import Analyser, train_ner, training

FRAMES = ["Doctors gave {} to the patient.", "The dose of {} was doubled.", "She stopped taking {} at once."]
DRUGS = [start + end for start in ("zol", "bex", "cor", "lum", "tav", "nif") for end in ("trexin", "amycin")]


def tagged(text, drug):
    tags = tuple(Tag(*word.span(), "B-DRUG" if word[0] == drug else "O") for word in re.finditer(r"\w+|\.", text))
    return Document.of_text(text, tags, fully_tagged=True)


def test_a_learned_type_is_found_beside_the_pipelines_names(pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MIN_UPDATES", 60)
    documents = [tagged(frame.format(drug), drug) for frame in FRAMES for drug in DRUGS]
    folder = tmp_path / "ner"
    folder.mkdir()
    (folder / "stale").touch()
    report = train_ner(documents * 2, pipeline, folder, seed=1)
    assert (report.types, report.trained_on, report.score.sentences) == (("DRUG",), 31, 5)
    assert report.score.f1 >= 0.8
    assert [path.name for path in tmp_path.iterdir()] == ["ner"]
    assert not (folder / "stale").exists()
    text = "Doctors gave miltrexin to the patient in France."
    (parse,) = Analyser(TextSettings(), pipeline, ner=folder).analyse([Document.of_text(text)])
    assert {("miltrexin", "DRUG"), ("France", "GPE")} <= {(entity.name, entity.type) for entity in parse.entities}


def test_too_little_tagged_text_is_explained(pipeline, tmp_path):
    with pytest.raises(IdleError, match="CoNLL"):
        train_ner([tagged("She took zoltrexin.", "zoltrexin"), Document.of_text("Voss left.")], pipeline, tmp_path)
