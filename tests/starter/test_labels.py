"""The notation of labels/, and the training script from one end to the other."""

import importlib
import json
import random
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "labels/GUIDE.md").read_text("utf-8")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module


def test_the_guides_example_is_read_and_written_back_alike(script):
    notation, labelled = script("labelling.notation"), script("bench.datasets.model_labelled")
    _, shown, answer = GUIDE.split("    === b17\n")
    sentences = [line.partition("| ")[2] for line in shown.splitlines() if "| " in line]
    text = " ".join(sentences)
    passage = labelled.Passage(
        "b17", "", "", "", [(text.index(s), text.index(s) + len(s)) for s in sentences], text=text
    )
    assert notation.read_labels(passage, map(str.strip, answer.split("\n\n")[0].splitlines())) == []
    entities, facts = passage.entities, passage.facts
    assert [text[slice(*span)] for span in facts[2].qualifiers.values()] == ["2015", "$240 million"]
    assert notation.read_labels(passage, list(notation.write_labels(passage))) == []
    assert (passage.entities, passage.facts) == (entities, facts)
    assert "no name or reference" in notation.read_labels(passage, ["t ORG firm: Tarn", '3 t is_a "firm"'])[0]


def test_every_written_line_is_well_formed(script):
    read = script("labelling.pairs").read_pairs
    files = list((ROOT / "labels").glob("*/*.txt"))
    assert {file.parent.name for file in files} == {"pairs", "stories"}
    assert [line for file in files for line in read(file) if isinstance(line, str)] == []


def test_the_splits_share_no_document_and_hold_no_text():
    splits = defaultdict(set)
    for file in (file for split in ("train", "validation", "test") for file in (ROOT / "labels" / split).iterdir()):
        for passage in map(json.loads, file.read_text("utf-8").splitlines()):
            assert passage.keys() <= {"key", "source", "id", "sha256", "sentences", "entities", "facts"}
            splits[passage["source"], passage["id"]].add(file.parent.name)
    assert len(splits) > 2000
    assert {len(own) for own in splits.values()} == {1}


@pytest.mark.slow
def test_the_exported_graphs_read_as_the_trained_network_does(script, tmp_path):
    import numpy as np
    import onnxruntime
    import torch
    from safetensors.torch import load_file

    training = script("train_starter")
    lines = list(script("labelling.pairs").read_pairs(ROOT / "labels/pairs/references.txt"))
    examples = list(training.own_labels.examples("pairs", lines))
    for at, gold in enumerate(each for example in examples for line in example.lines for each in [line.mentions]):
        gold.update({mention: own._replace(fine_type=("nurse", "town")[at % 2]) for mention, own in gold.items()})
    options = training.argparse.Namespace(seed=0, start_from=None, frozen=1, work=tmp_path, rate=1)
    training.train(examples, {"pairs": 3}, options)

    network = training.Starter(training.AutoModel.from_pretrained(training.BASE, revision=training.REVISION)).eval()
    network.load_state_dict(load_file(tmp_path / "checkpoint.safetensors"), strict=False)
    tokenizer = training.AutoTokenizer.from_pretrained(training.BASE, revision=training.REVISION).backend_tokenizer
    [window] = training.Splitter(tokenizer).windows([line.words for line in examples[-1].lines])
    exported = onnxruntime.InferenceSession(tmp_path / "encoder.onnx").run(None, window._asdict())[0]
    with torch.no_grad():
        trained = network.encoder(*map(torch.from_numpy, window))[0].numpy()
    assert np.corrcoef(exported.ravel(), trained.ravel())[0, 1] > 0.98

    restored = training.Starter(training.AutoModel.from_pretrained(training.BASE, revision=training.REVISION))
    training.restore(restored, tmp_path)
    for (name, one), other in zip(network.named_parameters(), restored.parameters(), strict=True):
        assert (one - other).abs().max() <= one.abs().max() / 60, name


def test_the_calibration_follows_the_labels_and_keeps_back_a_relation_that_is_often_wrong(script):
    calibrating, draw = script("calibrate_starter"), random.Random(0)
    truths = {"born_in": lambda chance: chance, "sued": lambda chance: chance / 2}
    facts = [
        calibrating.Sample(name, chance, 150, 0, draw.random() < truth(chance), "validation", number, 0)
        for number in range(2000)
        for name, truth in truths.items()
        for chance in [draw.uniform(0.02, 0.98)]
    ]
    calibration = calibrating.fitted(facts)
    assert calibration.confidence("born_in", 0.8, 150, 0) == pytest.approx(0.8, abs=0.1)
    assert calibration.confidence("sued", 0.98, 150, 0) < 0.7
