import csv
import io
import json
import tracemalloc
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.records import Document, Refusal
from kbbuilder.sources import Listing, ReadOptions, grids, identity, json_tables, read, tables, tagged
from kbbuilder.sources.dates import iso_date
from kbbuilder.sources.grids import csv_table

FIRST, SECOND = 'Ida Brandt founded Tarn, a "small" firm.', "Tarn bought Fjell; it grew."
CLEAN = f'id,date,text\n1,2024-02-01,"Ida Brandt founded Tarn, a ""small"" firm."\n2,2024-03-15,"{SECOND}"\n'
RECORDS = [{"id": 1, "date": "2024-02-01", "text": FIRST}, {"id": 2, "date": "2024-03-15", "text": SECOND}]
EXPECTED = [("1", "2024-02-01", FIRST), ("2", "2024-03-15", SECOND)]


def summary(documents):
    return [(document.id, document.date, document.text) for document in documents]


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"Tarn{separator} a", "Tarn, a")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *map(separated, [";", "\t", "|", ", "]),
        "sep=;\n" + separated(";"),
        "Weekly export\n\nDate:,4 May 2024\nTitle,All stories\n" + CLEAN,
        "Keys,,Content\n" + CLEAN,
        CLEAN.replace("id,date,text", " ID ,Published_At,BODY"),
        CLEAN.replace("text", "blurb"),
        "Weekly export\n\n" + CLEAN.replace("text", "blurb"),
        CLEAN.replace("\n", ",\n,,\n"),
        CLEAN.replace("1,2024-02-01", "1.0,01/02/2024").replace("2,2024-03-15", "2.0,15/03/2024"),
        CLEAN.replace("2024-02-01", "2/1/24").replace("2024-03-15", "3/15/24"),
        CLEAN + CLEAN,
        f"id\tdate\ttext\n1\t2024-02-01\t{FIRST}\n2\t2024-03-15\t{SECOND}",
    ],
)
def test_csv_is_the_same_however_it_was_saved(write, load, content):
    assert summary(load(write("a.csv", content))) == EXPECTED


@given(st.lists(st.text('ab ,;"\t|\n.é', max_size=30).filter(str.strip), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_csv(texts, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator, lineterminator="\n").writerows([("id", "text"), *enumerate(texts)])
    assert [row.cells["text"] for row in csv_table(written.getvalue(), ["text"]).rows] == texts


@pytest.mark.parametrize("header", ["", "text\n", "blurb\n"])
def test_one_column_loses_no_row(write, load, header):
    texts = ["Ida Brandt founded Tarn, a firm.", "Tarn bought Fjell last year.", "Ole Vik runs Fjell."]
    assert [document.text for document in load(write("a.csv", header + "\n".join(texts)))] == texts


def test_a_quotation_may_open_a_tab_separated_value(write, load):
    assert load(write("a.tsv", 'id\ttext\n1\t"No," said Ida.\n'))[0].text == '"No," said Ida.'


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        RECORDS,
        json.dumps(RECORDS, indent=2),
        "\n\n".join(map(json.dumps, RECORDS)),
        {"status": "ok", "tags": ["a", "b", "c"], "response": {"stories": RECORDS}},
        {"message": "Success", "data": RECORDS},
        {"train": RECORDS[:1], "test": RECORDS[1:]},
        {str(record["id"]): {"date": record["date"], "text": record["text"]} for record in RECORDS},
        [{"Body": r["text"], "meta": {"id": r["id"], "date": r["date"]}, "author": {"id": 7}} for r in RECORDS],
    ],
)
def test_json_in_any_usual_shape(write, load, suffix, content):
    assert summary(load(write(f"a.{suffix}", content))) == EXPECTED


def test_a_single_record_is_not_a_wrapper(write, load):
    assert summary(load(write("a.json", RECORDS[0] | {"entities": [{"text": "Tarn"}]}))) == EXPECTED[:1]
    assert load(write("b.json", {"text": ["One.", "Two."]}))[0].text == "One.\n\nTwo."


def test_xlsx_reads_every_sheet_with_text(tmp_path, load, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Totals", "Count"])
    book.active.append(["All", 2])
    for row in [(1, date(2024, 2, 1), FIRST), (2.0, datetime(2024, 3, 15, 9, 30), SECOND)]:
        sheet = book.create_sheet()
        for cells in [["Weekly export"], [], [None, "ID", "Date", "Text"], [], [None, *row]]:
            sheet.append(cells)
    book.save(tmp_path / "a.xlsx")
    assert summary(load(tmp_path / "a.xlsx")) == EXPECTED
    assert "skipped the sheet 'Sheet'" in caplog.text


def test_a_sheet_whose_text_is_unclear_is_named_and_the_others_are_read(tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in [
        (book.active, [["Text"], [FIRST]]),
        (book.create_sheet("Views"), [["Pro", "Con"], [FIRST] * 2]),
    ]:
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    unread, loaded = read([tmp_path / "a.xlsx"])
    assert (unread.record, "--text-column" in unread.reason, loaded.text) == ("sheet 'Views'", True, FIRST)


def test_an_unclear_text_column_is_asked_for(write, load, refusal):
    path = write("a.json", [{"Pros": FIRST, "Cons": SECOND, "ref": 9}])
    assert all(word in refusal(path).reason for word in ["--text-column", "'Pros'", "'Cons'"])
    assert summary(load(path, text_column="cons", id_column="REF")) == [("9", None, SECOND)]
    assert "'Pros'" in refusal(path, text_column="body").reason


def test_a_name_does_not_make_a_column_prose(write, load):
    assert load(write("a.json", [{"document": "a.pdf", "notes": FIRST}]))[0].text == FIRST


def test_an_ambiguous_date_is_asked_for(write, load, refusal):
    path = write("a.csv", "date,text\n01/02/2024,Ida left.\n")
    assert all(word in refusal(path).reason for word in ["01/02/2024", "line 2", "--day-first"])
    assert [load(path, day_first=first)[0].date for first in (True, False)] == ["2024-02-01", "2024-01-02"]


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-31T23:59:00.5-08:00",
        "2024/1/31",
        "20240131",
        "31.01.2024",
        "31-Jan-24",
        "January 31st, 2024 at 5:00 PM",
        "45322",
        "Wed, 31 Jan 2024 10:00:00 GMT",
        "1706700000",
        "1706700000000",
        "Wed Jan 31 10:00:00 +0000 2024",
    ],
)
def test_dates_as_people_write_them(written):
    assert iso_date(written) == "2024-01-31"


def test_what_is_no_date_is_left_out(write, load, caplog):
    path = write("a.csv", "date,text\nyesterday,One.\n2024-02-30,Two.\n2019,Three.\n")
    assert [document.date for document in load(path)] == [None, None, "2019"]
    assert "'yesterday' in line 2" in caplog.text


def test_identity_is_the_url_then_the_id_then_the_text(write, load):
    def ids(name, edit="", **options):
        records = [
            {"url": "https://news.example/1", "id": 1, "text": f"One{edit}."},
            {"url": "n/a", "id": 2, "text": f"Two{edit}."},
            {"url": "n/a", "text": f"Three{edit}."},
        ]
        return [document.kb_id for document in load(write(name, records), **options)]

    def same(one, other):
        return [a == b for a, b in zip(one, other, strict=True)]

    assert same(ids("a.json"), ids("a.json", " again")) == [True, True, False]
    assert same(ids("a.json"), ids("b.json")) == [True, False, False]
    assert same(ids("a.json", source="wire"), ids("b.json", source="wire")) == [True, True, True]


@pytest.mark.parametrize("shared", [{"id": 1}, {"url": "https://news.example/1"}, {"text": "Same."}])
def test_records_that_share_an_identity_are_all_kept(write, load, shared):
    records = [{"title": word, "text": word} | shared for word in ["One", "Two", "Three", "One"]]
    forwards, backwards = load(write("a.json", records)), load(write("a.json", records[::-1]))
    assert forwards == backwards
    assert len({document.kb_id for document in forwards}) == len(forwards) == 3
    assert load(write("a.json", records[:1]))[0].kb_id in {document.kb_id for document in forwards}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '"One."\n{"text": "Tw\n"Three."', "not valid JSON"),
        ("a.jsonl", '"One."\n2\n"Three."', "neither an object"),
        ("a.csv", "id,text\n2,Two, too.\n1,One.\n3,Three.", "3 values for 2 columns"),
        ("a.csv", 'id,text\n2,"Two" too.\n1,One.\n3,Three.', "quotation mark"),
    ],
)
def test_a_bad_record_is_named_and_withholds_the_listing(write, name, content, cause):
    refused, *loaded = read([write(name, content)])
    assert (refused.record, cause in refused.reason) == ("line 2", True)
    assert [document.text for document in loaded] == ["One.", "Three."]


def test_a_refused_record_keeps_its_identity(write, load):
    (stored,) = load(write("a.json", [{"id": 1, "text": "One."}]))
    refused, listing = read([write("a.json", [{"id": 1, "text": None}])])
    assert (refused.kb_id, listing) == (stored.kb_id, Listing(stored.source))


def test_an_emptied_table_is_listed_and_an_empty_file_is_not(write):
    assert [type(item) for item in read([write("a.csv", "id,text\n"), write("b.json", [])])] == [Listing, Listing]
    assert [type(item) for item in read([write("a.csv", "\n"), write("b.csv", ",,\n")])] == [Refusal, Refusal]


def test_a_feed_is_listed_once_all_its_files_are_read(tmp_path, write):
    write("monday.json", RECORDS[:1])
    write("tuesday.json", RECORDS[1:])
    feed = ReadOptions(source="wire")
    assert [type(item) for item in read([tmp_path], feed)] == [Document, Document, Listing]
    write("sunday.json", "[{")
    assert [type(item) for item in read([tmp_path], feed)] == [Document, Refusal, Document]


TINY_ROWS = {
    "a.csv": lambda count: "id,text\n" + "".join(f"{number},a\n" for number in range(count)),
    "a.jsonl": lambda count: "".join(f'{{"id": {number}, "text": "a"}}\n' for number in range(count)),
    "a.json": lambda count: json.dumps([{"id": number % 2, "text": str(number)} for number in range(count)]),
    "a.conll": lambda count: "".join(f"-DOCSTART- O\n{number} O\n" for number in range(count)),
}


@pytest.mark.parametrize("name", TINY_ROWS)
def test_memory_does_not_grow_by_an_object_for_each_row(write, load, name):
    load(write(name, TINY_ROWS[name](3)))
    path = write(name, TINY_ROWS[name](6_000))
    tracemalloc.start()
    try:
        documents = sum(isinstance(item, Document) for item in read([path]))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert documents == 6_000
    assert peak < 2_000_000


@pytest.mark.parametrize("name", TINY_ROWS)
def test_too_many_rows_are_refused_before_any_is_given(write, monkeypatch, name):
    monkeypatch.setattr(tables, "MAX_ROWS", 50)
    (refused,) = read([write(name, TINY_ROWS[name](60))])
    assert "more than the limit of 50 " in refused.reason


def test_other_shapes_of_many_small_parts_are_refused(tmp_path, write, refusal, monkeypatch):
    assert "20,000 values" in refusal(write("a.csv", "id,text\n" + "a," * 30_000)).reason
    monkeypatch.setattr(tagged, "MAX_TOKENS", 50)
    assert "50 tokens" in refusal(write("a.conll", "a O\n" * 60)).reason
    book = openpyxl.Workbook()
    for _ in range(30):
        book.active.append(["text", "a"])
    book.save(tmp_path / "a.xlsx")
    monkeypatch.setattr(grids, "MAX_WORKBOOK_ROWS", 20)
    assert "20 rows" in refusal(tmp_path / "a.xlsx").reason
    monkeypatch.setattr(tables, "MAX_ROWS", 50)
    assert "50 cells" in refusal(tmp_path / "a.xlsx").reason


def test_the_values_of_one_json_object_are_limited_and_its_commas_are_not(write, load, refusal, monkeypatch):
    for module in (tables, json_tables):
        monkeypatch.setattr(module, "MAX_ROWS", 50)
    assert "50 values" in refusal(write("a.json", {"data": [{"text": "a"}] * 30})).reason
    assert len(load(write("a.json", {"data": [{"text": 'a, "[b", ' * 100}]}))) == 1


@pytest.mark.parametrize("content", ['["One." "Two."]', '["One.",]', '["One."', '["One."] x'])
def test_a_broken_json_list_gives_no_record(write, content):
    (refused,) = read([write("a.json", content)])
    assert "not valid JSON" in refused.reason


def test_bad_records_past_a_number_are_counted_and_withhold_the_listing(write, monkeypatch):
    monkeypatch.setattr(identity, "MAX_NAMED_REFUSALS", 2)
    *_, rest, last = items = list(read([write("a.csv", "id,text\n1\n2\n3\n4\n5\n6,Six.")]))
    assert (len(items), rest.reason, last.text) == (4, "3 more of its records could not be read", "Six.")
