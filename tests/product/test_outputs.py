"""`export` and `report` on a real graph. tests/outputs has each format's details."""

import json
import re
from pathlib import Path

import lxml.html
import rdflib

from kbbuilder.usecases.training import quality
from kbbuilder.usecases.transfer import export, report

TEXTS = {
    "a": "😀 Halden Marine Inc. bought Voltara Batteries Ltd.",
    "b": "Ingrid Solberg was born in 1952. Daniel Okafor is the former chief executive of Corvane Logistics Inc.",
    "c": "Ingrid Solberg was born in 1961.",
}
FIRMS = ["Norvik Corp.", "Altena Inc.", "Brandor Ltd.", "Corvane Inc.", "Deltrix Corp.", "Eskil Ltd."]


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_an_export_holds_what_facts_lists(kb, cli, add, configure, tmp_path, monkeypatch):
    file = tmp_path / "facts.jsonl"
    assert "Wrote 0 facts" in cli("export", file).stdout
    add(**TEXTS)
    monkeypatch.setattr(export, "PAGE", 2)
    cli("export", file)
    listed = sorted(map(json.loads, cli("facts", "--json").stdout.splitlines()), key=lambda fact: fact["kb_id"])
    assert [{key: line[key] for key in listed[0]} for line in lines(file)] == listed
    cli("export", file, "--relation", "Has CEO", "--relation", "owned_by")
    assert {(line["relation"], line["status"]) for line in lines(file)} == {
        ("has_ceo", "former"),
        ("owned_by", "current"),
    }

    [query] = re.findall(
        r"```sparql\n(.*?)```", (Path(__file__).parents[2] / "docs/exports.md").read_text("utf-8"), re.S
    )
    rows = rdflib.Graph().parse(kb.export(tmp_path / "facts.ttl").path).query(query)
    assert [list(map(str, row))[:2] for row in rows] == [["Halden Marine Inc.", "Voltara Batteries Ltd."]]

    configure("min_confidence = 1")
    assert "Pending: 3 documents" in cli("export", file).stderr
    kb.extract()
    assert kb.export(file).facts == 0
    assert kb.export(file, min_confidence=0.5).facts >= 4
    assert {line["status"] for line in lines(file)} == {"doubtful"}


def test_a_mistake_costs_no_file(kb, cli, tmp_path):
    news = tmp_path / "news.csv"
    news.write_text(f"id,text\n1,{TEXTS['c']}\n")
    kb.ingest(news)
    assert "was built from" in cli("export", news, status=1).stderr
    assert "is HTML" in cli("report", news, status=2).stderr
    assert "no relation 'likes'" in cli("export", tmp_path / "new.csv", "--relation", "likes", status=2).stderr
    assert news.read_text().startswith("id,text")
    assert not (tmp_path / "new.csv").exists()


def test_a_report_shows_evidence_conflicts_and_refusals(kb, cli, add, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    assert kb.ingest("broken.pdf").refused
    add(**TEXTS)
    cli("report")
    page = lxml.html.parse("report.html").getroot()
    [owned] = kb.facts(relation="owned_by")
    data = json.loads(page.get_element_by_id("data").text)
    cards = {card["id"]: card for card in data["facts"]}
    pieces = cards[owned.kb_id]["quotations"][0]["pieces"]
    assert {role: text for text, role in pieces if role} == {"head": owned.head, "tail": owned.tail}
    [conflict] = data["conflicts"]
    assert sorted(cards[kb_id]["tail"]["name"] for kb_id in conflict["facts"]) == ["1952", "1961"]
    assert "broken.pdf" in page.get_element_by_id("saved-refused").text_content()

    for name in ("ALL_FACTS", "MAIN_ENTITIES", "FACTS_PER_ENTITY"):
        monkeypatch.setattr(report, name, 1)
    assert kb.report("sampled.html").facts == kb.status().facts, "each relation's best are still there"


def test_a_report_plots_no_label_that_a_model_learnt_from(kb, configure, tmp_path, monkeypatch):
    def labels(name, yes, no):
        pairs = [(one, other) for place, one in enumerate(FIRMS) for other in FIRMS[place + 1 :]]
        rows = [
            {"sentence": f"{head} {verb} {tail}", "head": head, "tail": tail, "relation": relation}
            for verb, relation in ((yes, "supplies"), (no, "none"))
            for head, tail in pairs
        ]
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
        return tmp_path / name

    def shown():
        page = lxml.html.parse(kb.report(tmp_path / "report.html").path).getroot()
        section = page.get_element_by_id("saved-quality")
        return len(section.find_class("plot")), " ".join(section.text_content().split())

    relation = 'builtin_relations = false\n[training]\nword_vectors = ""\n[relations.supplies]\n'
    configure(relation + 'patterns = ["{head} ships parts to {tail}"]')
    kb.import_file(labels("labels.jsonl", "ships parts to", "sued"))
    plots, text = shown()
    assert plots == 2
    assert "30 labelled sentences, which no model in use learnt from" in text
    assert "100% of what is believed is right, and 100% of the 15 true labels" in text

    configure(relation)
    kb.train(extractors="supervised")
    with monkeypatch.context() as patch:
        patch.setattr(quality, "QUICK_LABELS", 0)
        assert shown()[0] == 0
    assert "trained without it" in shown()[1]

    monkeypatch.setattr(quality, "QUICK_LABELS", 0)
    assert shown()[0] == 2, "the evaluation is kept"
    kb.evaluate(labels("test.jsonl", "ships more parts to", "fined"))
    assert "of test.jsonl, which no model learnt from" in shown()[1]
    kb.import_file(tmp_path / "test.jsonl")
    assert "Run kbbuilder evaluate" in shown()[1]
