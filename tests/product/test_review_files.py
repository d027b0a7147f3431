"""Questions out to a spreadsheet and back, and people's work from one database to another."""

import csv

import openpyxl
import pytest

from kbbuilder.errors import InputError, OutputError

TEXTS = {
    "a": "=1+2; Ingrid Solberg was born in Oslo.",
    "b": "Priya Raman was born\nin Chennai, “as Łucja knew”.",
    "c": "Daniel Okafor was born in Lagos.",
}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def answering(rows, **answers):
    return [row | {"answer": next((answers[t] for t in answers if f"[{t}]" in row["claim"]), "")} for row in rows]


def test_a_csv_comes_back_however_it_was_saved_and_a_new_batch_wipes_nothing(kb, cli, add, triples, snapshot, tmp_path):
    add(**TEXTS)
    path = tmp_path / "questions.csv"
    assert "Wrote 3 questions" in cli("review", path, "--relation", "born_in").stdout
    rows = rows_of(path)
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
    filled = answering(rows, Oslo="No", Chennai="Lives in")
    save(path, filled[::-1], "cp1252", delimiter=";")
    with pytest.raises(OutputError, match="not imported"):
        kb.export_questions(path)
    assert "Imported 2 answers" in cli("import", path).stdout
    assert triples() == {("Priya Raman", "lives_in", "Chennai"), ("Daniel Okafor", "born_in", "Lagos")}
    first = snapshot()
    save(path, filled, "utf-16", delimiter="\t")
    kb.import_file(path)
    assert snapshot() == first

    kb.export_questions(path, relation="born_in")
    save(path, answering(rows_of(path), Lagos="no"))
    assert kb.import_file(path).rows == 1
    assert triples() == {("Priya Raman", "lives_in", "Chennai")}
    save(path, answering(rows, Chennai="yes"))
    kb.import_file(path)
    assert triples() == {("Priya Raman", "born_in", "Chennai")}

    before = snapshot()
    one, other = answering(rows, Oslo="yes", Chennai="no", Lagos="yes")[:2]
    for spoilt, cause in (
        ([one, other | {"answer": "maybe"}], "line 3: 'maybe' is not an answer"),
        ([one, other | {"key": other["key"][:-3]}], "line 3: its key is missing or damaged"),
        ([one | {"key": other["key"]}], "sort all the columns together"),
        ([one, one | {"answer": "none"}], "line 2 gives another answer"),
        ([{column: one[column] for column in one if column != "key"}], "no column named 'key'"),
    ):
        save(path, spoilt)
        with pytest.raises(InputError, match=cause):
            kb.import_file(path)
    assert snapshot() == before


def test_an_audit_can_be_a_workbook(kb, add, tmp_path):
    add(**TEXTS)
    path = tmp_path / "audit.xlsx"
    path.write_text("my notes")
    with pytest.raises(OutputError, match="not a spreadsheet of questions"):
        kb.export_questions(path)
    path.unlink()
    kb.export_questions(path, audit=True)
    book = openpyxl.load_workbook(path)
    assert not any(cell.data_type == "f" for row in book.active for cell in row)
    for number, answer in enumerate(["yes", False, 1], 2):
        book.active.cell(number, 1, answer)
    book.save(path)
    kb.import_file(path)
    assert [(each.relation, each.right, each.answered) for each in kb.audit()] == [("born_in", 2, 3)]


def write_people(folder):
    folder.mkdir()
    texts = ["John Ellery was born in 1802.", "John Ellery was born in 1951.", "Inge Solberg lives in Bergen."]
    for number, text in enumerate([*texts, "Ingrid Solberg was born in Oslo."]):
        (folder / f"{number}.txt").write_text(text)
    return folder


def test_work_moves_to_another_database_and_to_other_paths(kb, cli, triples, snapshot, wipe, tmp_path):
    here, work = write_people(tmp_path / "here"), tmp_path / "work.jsonl"
    kb.build(here)
    kb.split_entity("John Ellery", [here / "1.txt"], "John Ellery the Younger")
    kb.merge_entities("Inge Solberg", "Ingrid Solberg")
    kb.review("born_in", audit=True).answer("relabel", "nationality")
    (tmp_path / "labels.csv").write_text("sentence,head,tail,relation\nInge Solberg lives in Bergen.,Inge,Bergen,none")
    kb.import_file(tmp_path / "labels.csv")
    graph, facts = snapshot(), triples()
    assert "Wrote 3 labels and 3 decisions" in cli("export", work, "--labels", "--decisions").stdout
    assert (kb.export_labels(tmp_path / "l.jsonl").labels, kb.export_decisions(tmp_path / "d.jsonl").decisions) == (
        3,
        3,
    )

    wipe()
    cli("import", tmp_path / "d.jsonl", tmp_path / "l.jsonl")
    kb.build(here)
    assert snapshot() == graph
    kb.import_file(work)
    assert snapshot() == graph

    wipe()
    assert "1 document is not here" in cli("import", work).stderr
    kb.build(write_people(tmp_path / "there"))
    kb.import_file(work)
    assert triples() == facts >= {("John Ellery the Younger", "born_on", "1951")}

    wipe()
    kb.build(here)
    kb.merge_entities("Ingrid Solberg", "Inge Solberg")
    kb.import_file(work)
    assert len(kb.search_entities("Solberg")) == 1
    work.write_text(work.read_text().replace('"head":[0,', '"head":[99,'))
    with pytest.raises(InputError, match=r"line \d: its head or tail is outside"):
        kb.import_file(work)
