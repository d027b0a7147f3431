import csv
import gzip
import io
import json

import msgspec
import openpyxl
import pytest

from kbbuilder.cli import describe
from kbbuilder.outputs.formats import WRITERS
from kbbuilder.outputs.sheets import sheet_writer_for
from kbbuilder.records.exported_lines import DecisionLine, LabelLine
from kbbuilder.records.results import Argument, Explanation, Ground, Prediction
from kbbuilder.records.review import Question
from kbbuilder.records.search import FoundSentence
from kbbuilder.sources import Listing, ReadOptions, read
from tests.outputs.samples import STATUSES

SENTENCE = "Brisk belongs to Apex."
FACTS = [entry.fact for entry in STATUSES.values()]
ENDS = Argument("Brisk", 0, 5, "Brisk", "1", "ORG"), Argument("Apex", 17, 21, "Apex", "2", "ORG")
RESULTS = {
    "facts": FACTS[0],
    "evidence": FACTS[0].evidence[0],
    "predict": Prediction("doc", "owned_by", 0.9, *ENDS, SENTENCE),
    "explain": Explanation(FACTS[0], True, (Ground("stated", 0.9, "doc", SENTENCE, (), False),), ()),
    "search": FoundSentence("doc", SENTENCE, 0, 22),
    "label": LabelLine(SENTENCE, (0, 5), (17, 21), "owned_by"),
    "decision": DecisionLine("1", "rename", "2", "Renamed Brisk to Brisk Ltd", name="Brisk Ltd"),
}


def exported(suffix):
    WRITERS[suffix](STATUSES.values(), file := io.BytesIO())
    return file.getvalue()


def sheet(path):
    with path.open("wb") as file:
        sheet_writer_for(path)([Question(SENTENCE, (0, 5), (17, 21), "owned_by", "ORG", "ORG", "doc")], file)
    return path


def assert_passed_over(path, **options):
    assert list(read([path.parent], ReadOptions(**options))) == [Listing(str(path), is_output=True)]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".ttl", ".nt"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_export_is_no_document_under_any_name(write, suffix, pack):
    assert_passed_over(write("a.txt", pack(exported(suffix))))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_review_sheet_is_no_document(tmp_path, name):
    assert_passed_over(sheet(tmp_path / name), text_column="sentence")


@pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)
@pytest.mark.parametrize("layout", ["{0}\n", "{0}\n{0}\n", "[\n{0},\n{0}\n]", '{{"rows": [{0}]}}'])
def test_json_output_is_no_document(write, result, layout):
    assert_passed_over(write("a.json", layout.format(msgspec.json.encode(result).decode())))


@pytest.mark.parametrize(
    "printed",
    [
        describe.fact(FACTS[0]),
        describe.prediction(RESULTS["predict"]),
        describe.explanation(RESULTS["explain"]),
        f"{describe.entity(STATUSES['current'].head)}\n“{SENTENCE}”\n      doc",
    ],
)
def test_printed_output_is_no_document_but_notes_about_it_are(write, load, printed):
    assert_passed_over(write("a.txt", printed))
    assert len(load(write("a.txt", f"We ran it on Monday.\n\n{printed}"))) == 1


@pytest.mark.parametrize("kind", ["facts", "review"])
@pytest.mark.parametrize(
    ("name", "separator", "encoding"), [("a.csv", ";", "cp1252"), ("a.txt", "\t", "utf-16"), ("a.xlsx", None, None)]
)
def test_a_spreadsheet_does_not_disguise_a_table(tmp_path, write, kind, name, separator, encoding):
    written = exported(".csv") if kind == "facts" else sheet(tmp_path / "a.csv").read_bytes()
    rows = [["Notes", *row[:9]] for row in csv.reader(io.StringIO(written.decode("utf-8-sig")))]
    if name != "a.txt":
        rows[:0] = [["Checked in May"], []]
    if separator:
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        path = write(f"docs/{name}", text.getvalue().encode(encoding))
    else:
        book = openpyxl.Workbook()
        book.active.append(["Relation", "Count"])
        book.active.append(["owned_by", 4])
        copy = book.create_sheet()
        for row in rows:
            copy.append(row)
        book.save(path := write(f"docs/{name}", ""))
    assert_passed_over(path)


def test_a_table_that_a_spreadsheet_saved_as_a_page_is_no_document(write):
    rows = csv.reader(io.StringIO(exported(".csv").decode("utf-8-sig")))
    assert_passed_over(write("a.htm", "<table>" + "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)))


def test_a_persons_own_sheet_beside_a_review_sheet_is_read(tmp_path, load):
    book = openpyxl.load_workbook(path := sheet(tmp_path / "a.xlsx"))
    own = book.create_sheet()
    own.append(["text"])
    own.append(["Ida left."])
    book.save(path)
    assert [document.text for document in load(path)] == ["Ida left."]


def test_a_named_export_is_refused_with_the_reason(write, refusal):
    assert "an export of facts that kbbuilder wrote" in refusal(write("a.csv", exported(".csv"))).reason


def test_an_export_does_not_make_a_feed_incomplete(tmp_path, write):
    write("a.csv", exported(".csv"))
    write("b.csv", "text\nIda left.")
    assert list(read([tmp_path], ReadOptions(source="wire")))[-1] == Listing("wire")


@pytest.mark.parametrize(
    "others",
    [
        {"head": "Brisk", "relation": "owned_by", "tail": "Apex", "head_id": 1, "tail_id": 2, "confidence": 1},
        {"claim": "It is owned.", "answer": "yes"},
        {"document": "a", "start": 0, "end": 22},
    ],
)
def test_a_data_set_about_relations_is_documents(write, load, others):
    assert load(write("a.jsonl", json.dumps({"sentence": SENTENCE} | others)))[0].text == SENTENCE
