import gzip
import io
import os
import subprocess
import sys
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kbbuilder.errors import InputError, UsageError
from kbbuilder.records import MAX_DOCUMENT_CHARS, Document, Refusal
from kbbuilder.sources import Listing, ReadOptions, files, read, source_of
from kbbuilder.sources.characters import decode

TEXT = "Zoë Brandt founded “Tarn Café” – for €5.\n\nIt closed.\n"


@pytest.fixture
def pipe(monkeypatch):
    def pipe(content):
        data = content if isinstance(content, bytes) else content.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return "-"

    return pipe


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(write, load, encoding, line_end):
    (document,) = load(write("a.txt", TEXT.replace("\n", line_end).encode(encoding)))
    assert document.text == TEXT


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])), st.sampled_from(["utf-8", "utf-16"]))
def test_any_unicode_text_survives_decoding(text, encoding):
    assume(not text.startswith(("\ufeff", "+/v")))
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF8", "utf-16", "latin-1", "mac-roman", "cp850", "gb18030"])
def test_a_named_encoding_is_used(write, load, encoding):
    assert load(write("a.txt", "Café".encode(encoding)), encoding=encoding)[0].text == "Café"


def test_another_encoding_is_named(write, load, refusal):
    assert load(write("a.txt", "Łódź".encode("cp1250")), encoding="windows-1250")[0].text == "Łódź"
    assert "--encoding" in refusal(write("b.txt", TEXT.encode("utf-16-le"))).reason
    assert load(write("b.txt", TEXT.encode("utf-16-le")), encoding="utf-16le")[0].text == TEXT
    with pytest.raises(UsageError, match="klingon"):
        load(write("c.txt", TEXT), encoding="klingon")


@pytest.mark.parametrize(
    "words", ["José Núñez", "Łódź", "“No”", "It’s", "Москва", "東京", "Ștefan", "Ole 🙂", "\ufeff"]
)
@pytest.mark.parametrize("stray", [b"\xa3", b"\x81", b"\xc3", b"\xff"])
def test_a_stray_byte_in_utf8_is_named_by_its_line(write, refusal, words, stray):
    path = write("a.txt", f"{words} came.\r\n\r\nIt cost ".encode() + stray + b"5.")
    assert f"line 3 has a byte that is not UTF-8 (0x{stray.hex().upper()})" in refusal(path).reason
    assert "line 3" in refusal(path, encoding="utf-8").reason


@pytest.mark.parametrize("text", ["CAFÉ”", "«\xa0café\xa0»", "„Fuß“", "IRMÃ”", "é…”", "Tomáš’s", "é" * 50 + " Ã©"])
def test_windows_1252_that_happens_to_be_partly_utf8_is_read(write, load, text):
    assert load(write("a.txt", f"“{text}".encode("cp1252")))[0].text == f"“{text}"


def test_characters_keep_their_offsets(write, load):
    text = "  Zoe\u0308 👩‍🔬\0met\ud800Ida. "
    (document,) = load(write("a.json", [{"id": "a\0b", "title": "x\udc00", "text": text}]))
    assert (document.id, document.title, document.text) == ("a b", "x\ufffd", "  Zoe\u0308 👩‍🔬 met\ufffdIda. ")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Tarn_Valley_(railway)\n\nIt opened.", "Tarn Valley (railway)"),
        ("\nTarn Valley Inc.\n\nIt opened.", "Tarn Valley Inc."),
        ("# Tarn Valley\nIt opened.", "Tarn Valley"),
        ("Ida Brandt\nShe was born in Oslo and moved to Bergen.", "Ida Brandt"),
        ("Ida Brandt founded Tarn Inc.\n\nIt grew.", None),
        ("Hello.\n\nIt grew.", None),
        ("The railway was built by\nIda Brandt and her brother.", None),
        ("Monday, March 4, 2024\n\nIt opened.", None),
        ("Dear Ida,\n\nIt opened.", None),
        ("Ida Brandt founded Tarn\n", None),
    ],
)
def test_a_short_first_line_is_the_title(write, load, text, title):
    (document,) = load(write("a.txt", text))
    assert (document.title, document.text, document.date) == (title, text, None)


def test_a_folder_gives_its_documents_once_and_in_order(tmp_path, write, load, caplog):
    for name in ["b.TXT", "a/z.txt", "notes/neo4j/tips.txt", ".git/x.txt", ".x.txt", "~$x.docx", "x.png", "y.png"]:
        write(name, TEXT)
    for name in ["kb/kbbuilder.toml", "kb/x.txt", "other/neo4j/data/x.txt", "other/models/x.json"]:
        write(name, TEXT)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    (tmp_path / "again.txt").symlink_to(tmp_path / "b.TXT")
    os.mkfifo(tmp_path / "waits.txt")
    found = [document.id for document in load(tmp_path / "b.TXT", tmp_path)]
    assert found == [str(tmp_path / name) for name in ["a/z.txt", "b.TXT", "notes/neo4j/tips.txt"]]
    assert [".png (2)" in message for message in caplog.messages] == [True]


def test_every_spelling_of_a_path_is_one_document(tmp_path, write, load, monkeypatch):
    path = write("a.txt", TEXT)
    (tmp_path / "link").symlink_to(path)
    monkeypatch.chdir(tmp_path)
    assert load("a.txt") == load(path) == load("link") == load(".")
    assert source_of("link") == load(path)[0].source == str(path)
    assert load(write("a.txt", "Edited."))[0].kb_id == load(path, source="feed")[0].kb_id


def test_file_names_that_are_not_unicode_stay_apart(tmp_path, write, load):
    write("a\udce9.txt", TEXT)
    write("a\udce8.txt", TEXT)
    first, second = load(tmp_path)
    assert first.id == first.source == str(tmp_path / "a\ufffd.txt")
    assert first.kb_id != second.kb_id


@pytest.mark.parametrize("missing", ["nowhere.txt", ""])
def test_a_missing_path_stops_the_run_before_it_starts(write, missing):
    with pytest.raises(InputError, match="no such file"):
        read([write("a.txt", TEXT), missing])


def test_an_unknown_suffix_needs_a_format(write, load, refusal):
    assert "--format" in refusal(write("a.dat", TEXT)).reason
    assert load(write("a.dat", TEXT), format="txt")[0].text == TEXT


@pytest.mark.parametrize("suffix", ["pdf", "docx", "xlsx", "json", "jsonl", "txt.gz", "spacy", "conll", "txt", "csv"])
@pytest.mark.parametrize("content", [b"", b"\x1f\x8b" + bytes(range(256)), b"\x89PNG\0\0\0\x01\x02\0\0\0\0"])
def test_a_broken_file_is_named_and_the_rest_is_loaded(tmp_path, write, suffix, content):
    broken = write(f"a.{suffix}", content)
    write("b.txt", TEXT)
    refused, loaded = read([tmp_path])
    assert (type(refused), refused.source, loaded.text) == (Refusal, str(broken), TEXT)


def test_gzip_is_unpacked(write, load):
    assert load(write("a.jsonl.gz", gzip.compress(b'"Ida left."\n"Ole came."')))[1].text == "Ole came."


def test_sizes_past_a_limit_are_refused(write, refusal, monkeypatch):
    assert "10,000,000 characters" in refusal(write("long.txt", "a" * (MAX_DOCUMENT_CHARS + 1))).reason
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100_000)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("word/document.xml", " " * 200_000)
    assert "limit of 0.1 MB" in refusal(write("a.csv", "a" * 200_000)).reason
    assert "unpacked" in refusal(write("a.txt.gz", gzip.compress(b"a" * 200_000))).reason
    assert "unpacked" in refusal(write("a.docx", archive.getvalue())).reason
    assert "unpacked" in refusal(write("a.xlsx", archive.getvalue())).reason


def test_a_locked_office_file_is_named(write, refusal):
    assert "password" in refusal(write("a.docx", b"\xd0\xcf\x11\xe0" + bytes(500))).reason


@pytest.mark.parametrize(
    "content",
    [
        "Ida left, then.",
        '{"text": "Ida left, then."}\n',
        '["Ida left, then."]',
        'id,text\n1,"Ida left, then."',
        "<p>Ida <b>left</b>, then.</p>",
        gzip.compress(b"Ida left, then."),
    ],
)
def test_standard_input_shows_its_format(load, pipe, content):
    assert [document.text for document in load(pipe(content))] == ["Ida left, then."]


@pytest.mark.parametrize("form", ["{}", "id,text\n1,{}"])
def test_a_pipe_replaces_no_earlier_one(pipe, form):
    first, again, second = ([*read([pipe(form.format(text))])] for text in ["Ida left.", "Ida left.", "Ole came."])
    assert [type(item) for item in second] == [Document]
    assert first == again
    assert first[0].kb_id != second[0].kb_id


def test_a_named_pipe_is_a_feed(pipe):
    feed = ReadOptions(source="wire")
    (first, listing), (second, _) = ([*read([pipe(f"id,text\n1,{text}")], feed)] for text in ["Ida left.", "No."])
    assert (first.kb_id, listing) == (second.kb_id, Listing("wire"))


def test_importing_loads_no_format_library():
    code = "import sys, kbbuilder.sources; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"spacy", "lxml", "trafilatura", "pypdfium2", "docx", "openpyxl", "markdown_it"}.isdisjoint(loaded)
