"""A command loads only what it needs, though the tests' environment has every extra."""

import subprocess
import sys

import spacy

from kbbuilder.text.pipeline import Pipeline
from tests.text.test_analyser import TEXTS

PREDICT = """
import sys
from kbbuilder.cli import main
main(sys.argv[1:], standalone_mode=False)
print("loaded:", *{"torch", "sklearn"} & set(sys.modules))
"""


def test_predict_loads_no_library_that_only_training_needs(tmp_path):
    (tmp_path / "note.txt").write_text("Ada Roe founded Roe Instruments.")
    command = [sys.executable, "-c", PREDICT, "--kb", tmp_path / "kb", "predict", tmp_path / "note.txt"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "founded_by" in printed and printed.endswith("loaded:\n")


def test_a_package_is_hidden_only_in_our_own_process_and_only_for_a_while():
    code = """
from contextlib import suppress
from kbbuilder.own_process import hidden, own_the_process
with hidden("colorsys"):
    import colorsys
own_the_process()
with hidden("wave"), suppress(ImportError):
    import wave
    raise SystemExit("it was not hidden")
import wave
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_stock_pipeline_that_is_loaded_quickly_cuts_words_as_ever(pipeline):
    quick, plain = Pipeline(pipeline, None, needs_entities=True)._nlp, spacy.load(pipeline)
    assert "senter" not in quick.component_names
    for text in (*TEXTS, "Dr. O'Neil can't see www.example.com/a-b (e.g. at 5km), can she? :)"):
        assert [word.text for word in quick.make_doc(text)] == [word.text for word in plain.make_doc(text)]
