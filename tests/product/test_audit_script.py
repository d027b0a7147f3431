"""scripts/bench/audit.py"""

import json

import pytest

from scripts.bench.audit import main

CONFIG = 'builtin_relations = false\n[relations.supplies]\npatterns = ["{head} supplies {tail}"]\n'
TEXTS = {
    "news/short.txt": "Orders are up. Foxconn supplies Apple.",
    "news/other.txt": "Bosch supplies Volkswagen.",
    "filings/long.txt": "Intel supplies Microsoft with " + "small and very reliable parts, " * 24 + "and with advice.",
}


def lines_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_a_sample_points_into_the_documents_and_holds_none_of_their_text(kb, configure, tmp_path, capsys):
    configure(CONFIG)
    for name, text in TEXTS.items():
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / name).write_text(text)
    kb.build(tmp_path / "texts")

    def draw(name, count):
        main(["draw", str(tmp_path / name), "--kb", str(kb.folder), "--count", str(count)])
        return lines_of(tmp_path / name)

    sample = draw("all.jsonl", 3)
    assert "Foxconn  supplies  Apple\n      [Foxconn] supplies [Apple].\n" in capsys.readouterr().out
    by_document = {line["document"]: line for line in sample}
    assert by_document.keys() == TEXTS.keys()
    assert by_document["news/short.txt"] == {
        "document": "news/short.txt",
        "sentence": [15, 38],
        "head": [15, 22],
        "tail": [32, 37],
        "relation": "supplies",
        "holds": None,
    }
    assert by_document["filings/long.txt"]["sentence"] == [0, len(TEXTS["filings/long.txt"])]
    assert draw("some.jsonl", 2) == sample[:2]
    with pytest.raises(SystemExit, match="may hold judgements"):
        draw("all.jsonl", 1)
    with pytest.raises(SystemExit, match="cannot draw 4 of the 3"):
        draw("more.jsonl", 4)


def test_only_a_sample_that_is_judged_whole_has_a_score(tmp_path, capsys):
    def score(*judged):
        place = {"document": "a", "sentence": [0, 9], "head": [0, 2], "tail": [5, 8]}
        lines = (json.dumps(place | {"relation": relation, "holds": holds}) for relation, holds in judged)
        (tmp_path / "sample.jsonl").write_text("\n".join(lines))
        main(["score", str(tmp_path / "sample.jsonl")])
        return json.loads(capsys.readouterr().out)

    result = score(*[("born_in", True)] * 6, *[("spouse", True)] * 3, ("spouse", False))
    assert (result["score"], result["interval"], result["facts"]) == (0.9, [0.5958, 0.9821], 10)
    assert {name: own["precision"] for name, own in result["relations"].items()} == {"born_in": 1, "spouse": 0.75}
    with pytest.raises(SystemExit, match="line 2 is not judged"):
        score(("spouse", True), ("spouse", None))
    with pytest.raises(SystemExit, match=r"line 1: .*holds"):
        score(("spouse", "no"))
    with pytest.raises(SystemExit, match="is empty"):
        score()
