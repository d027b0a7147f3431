import json
import shutil
import sys

import pytest

from kbbuilder.config import TrainingSettings
from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors import pretrained
from kbbuilder.extractors.entailment import EntailmentExtractor, learner
from kbbuilder.extractors.entailment.premise import premise_of
from kbbuilder.extractors.entailment.sample import candidates_of
from kbbuilder.extractors.entailment.teacher import ANSWERS, Teacher
from kbbuilder.extractors.readings import readings_of
from kbbuilder.records import Document, Tag, arcs_of
from tests.extractors.trainer import Trainer

MODEL = TrainingSettings().entailment_model
OWNS = {"head": ["ORG"], "tail": ["ORG"], "templates": ["{head} owns {tail}."]}
TEXTS = [
    "Acme owns Borex.",
    "Dalco is owned by Cyntek.",
    "Elvar bought Fintor last year.",
    "Gavix bought Helmar, a maker of pumps.",
    "Ivex sued Jolant.",
    "Korvo competes with Lumet.",
    "Acme criticised Ivex, which owns Korvo.",
]
TRUE = {("Acme", "Borex"), ("Cyntek", "Dalco"), ("Elvar", "Fintor"), ("Gavix", "Helmar"), ("Ivex", "Korvo")}
QUESTION = "Acme bought Borex.", "Acme owns Borex."


@pytest.fixture(scope="module")
def taught(analyser, tmp_path_factory):
    return Trainer("entailment", analyser, tmp_path_factory.mktemp("models"), {"owns": OWNS}).train(TEXTS)


@pytest.fixture
def without_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)


def test_a_template_alone_finds_the_pairs_in_the_right_direction(taught):
    assert taught.believed(*TEXTS) == TRUE
    assert taught.summary.lines[0].startswith("owns: entailed for 5 of")


def test_a_wording_that_it_shows_can_be_struck(taught, analyser, tmp_path, without_torch):
    [bought] = (sentence for sentence in taught.shown if "bought" in sentence)
    shutil.copytree((taught.context.models / ANSWERS).parent, (tmp_path / ANSWERS).parent)
    again = Trainer("entailment", analyser, tmp_path, {"owns": OWNS | {"negative_examples": [bought]}}).train(TEXTS)
    assert again.believed(*TEXTS) == TRUE - {("Elvar", "Fintor"), ("Gavix", "Helmar")}
    assert len(again.shown) == len(taught.shown) - 1


def test_the_student_reads_new_sentences_without_torch(taught, without_torch):
    assert taught.believed("Lumet was bought by Jolant.", "Borex sued Dalco.") == {("Jolant", "Lumet")}


def test_votes_do_not_depend_on_the_batch(taught):
    arcs = taught.arcs(TEXTS)
    assert set(taught.votes(arcs)) == {vote for arc in arcs for vote in taught.votes([arc])}


def test_retraining_on_reordered_and_copied_text_asks_nothing_and_changes_nothing(taught, without_torch):
    version = taught.model.version
    assert taught.train([*TEXTS[::-1], f"Rain fell. {TEXTS[0]}"]).model.version == version
    assert b"Acme" not in (taught.context.models / ANSWERS).read_bytes()


def test_the_number_of_pairs_checked_is_bounded(taught, analyser, monkeypatch, without_torch):
    monkeypatch.setattr(learner, "ROUNDS", (4, 2, 2))
    small = Trainer("entailment", analyser, taught.context.models / "small", {"owns": OWNS})
    (small.context.models / ANSWERS).parent.mkdir(parents=True)
    (small.context.models / ANSWERS).write_bytes((taught.context.models / ANSWERS).read_bytes())
    assert "of the 8 pairs checked" in small.train(TEXTS).summary.lines[0]
    assert small.believed(TEXTS[0]) == {("Acme", "Borex")}


def test_what_is_believed_of_a_pair_raises_its_other_wordings(taught):
    texts = [*TEXTS, "Acme controls Borex.", "Ivex controls Jolant."]
    candidates = candidates_of(taught.arcs(texts), lambda *_: True, 0)
    forwards = {each.arc.sentence.text: each for each in candidates if not each.inverse}
    asked = {forwards["Acme owns Borex."]: 1.0, forwards["Ivex sued Jolant."]: 0.0}
    chances = learner._corroborated("owns", asked, candidates)
    assert chances[forwards["Acme controls Borex."]] > 2 * chances[forwards["Ivex controls Jolant."]]
    assert asked.keys().isdisjoint(chances)


def test_phrases_that_say_nothing_are_not_asked_of_the_users_own_terms(analyser):
    tags = Tag(0, 7, "U-DRUG"), Tag(15, 21, "U-DISEASE")
    [parse] = analyser.analyse([Document.of_text("Lithium caused tremor.", tags)])
    [reading] = readings_of(arcs_of("", parse), lambda head, _: head == "DRUG")
    assert premise_of(reading).text == "Lithium caused tremor."
    assert premise_of(reading, hide_own_types=True).text == "Avalon caused Juniper."


def test_it_says_what_is_lacking(analyser, tmp_path, monkeypatch):
    def trainer(**relation):
        return Trainer("entailment", analyser, tmp_path, {"owns": OWNS | relation})

    with pytest.raises(IdleError, match="none of the 4 pairs"):
        trainer().train(TEXTS[4:6])
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(IdleError, match="of its types"):
        trainer(tail=["GPE"]).train(TEXTS)
    with pytest.raises(IdleError, match=r"pip install '\.\[neural\]"):
        trainer().train(TEXTS)
    with pytest.raises(IdleError, match="kbbuilder train"):
        EntailmentExtractor(trainer().context)
    with pytest.raises(IdleError, match="no relation has a template"):
        EntailmentExtractor(trainer(templates=[]).context)


@pytest.mark.parametrize(
    ("text", "head", "tail", "premise"),
    [
        ("Ann Lee, who married Bo Chan in 1990, was born in Leeds.", "Ann Lee", "Leeds", "Alex was born in Leeds."),
        ("Ann Lee did not visit Oslo, where her son was born.", "Ann Lee", "Oslo", "Alex did not visit Oslo."),
        ("After the war she moved to Leeds with two friends.", "she", "Leeds", "Alex moved to Leeds."),
    ],
)
def test_a_premise_keeps_only_what_is_said_of_the_pair(parse, text, head, tail, premise):
    arcs = arcs_of("", parse(text), unresolved=True)
    asked = [arc for arc in arcs if (arc.head.text, arc.tail.text) == (head, tail)]
    assert {premise_of(reading).text for reading in readings_of(asked, lambda *_: True)} == {premise}


def test_the_teacher_answers_as_the_unaltered_model_does(tmp_path):
    import torch

    questions = [QUESTION, ("It rained in the north. " * 30 + "Acme sued Borex.", QUESTION[1])]
    tokenizer, model = pretrained.load(MODEL, pretrained.ENTAILMENT)
    with torch.inference_mode():
        chances = [model(**tokenizer(*each, return_tensors="pt")).logits.softmax(1)[0] for each in questions]
    expected = [float(each[model.config.label2id["entailment"]].logit()) for each in chances]
    assert Teacher(MODEL, tmp_path).ask(questions) == pytest.approx(expected, abs=0.06)


@pytest.fixture
def tiny_model(tmp_path):
    """A folder with a whole model that tells sad from glad."""
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizerFast

    folder = tmp_path / "model"
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    config = BertConfig(vocab_size=5, id2label={0: "sad", 1: "glad"}, **sizes)
    BertForSequenceClassification(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n")
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    return folder


def test_an_unusable_model_is_a_clear_error(tmp_path, tiny_model):
    with pytest.raises(ModelError, match="not an NLI model"):
        Teacher(str(tiny_model), tmp_path).ask([QUESTION])
    with pytest.raises(ModelError, match=r"cannot load training\.entailment_model"):
        Teacher(str(tmp_path / "missing"), tmp_path).ask([QUESTION])


@pytest.mark.parametrize("named_by", ["default", "config", "index"])
def test_pickled_weights_are_never_opened(tmp_path, tiny_model, monkeypatch, named_by):
    monkeypatch.setattr("torch.load", lambda *_, **__: pytest.fail("unpickled"))
    pickled = "adapter_model.bin" if named_by == "config" else "pytorch_model.bin"
    (tiny_model / "model.safetensors").rename(tiny_model / pickled)
    if named_by == "config":
        config = json.loads((tiny_model / "config.json").read_text())
        (tiny_model / "config.json").write_text(json.dumps(config | {"transformers_weights": pickled}))
    if named_by == "index":
        index = {"metadata": {}, "weight_map": {"classifier.bias": pickled}}
        (tiny_model / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(ModelError, match="safetensors format"):
        Teacher(str(tiny_model), tmp_path).ask([QUESTION])


def test_answers_are_kept_for_one_revision_only(tmp_path, monkeypatch):
    answers = Teacher(MODEL, tmp_path).ask([QUESTION])
    monkeypatch.setitem(sys.modules, "torch", None)
    assert Teacher(MODEL, tmp_path).ask([QUESTION]) == answers
    monkeypatch.setitem(pretrained.REVISIONS, MODEL, "0" * 40)
    with pytest.raises(IdleError, match="needs the extra"):
        Teacher(MODEL, tmp_path).ask([QUESTION])


def test_the_default_models_are_pinned():
    assert {MODEL, TrainingSettings().encoder_model} <= pretrained.REVISIONS.keys()


def test_a_damaged_cache_is_named(tmp_path):
    (tmp_path / ANSWERS).parent.mkdir()
    (tmp_path / ANSWERS).write_text("no database " * 20)
    with pytest.raises(ModelError, match="only a cache"):
        Teacher(MODEL, tmp_path).ask([QUESTION])
