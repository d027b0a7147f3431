"""What the parser is given. None of this needs spaCy."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from kbbuilder.records import Document
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.pieces import pieces
from kbbuilder.text.segments import MAX_SENTENCE_CHARS


def read(text, **fields):
    return [piece.text for piece in pieces(replace(Document.of_text(text), **fields), Gazetteer(()))]


@pytest.mark.parametrize(
    ("untidy", "clean"),
    [
        ("They hired Nora K [4] [12]. Voss in May [3].", "They hired Nora K. Voss in May."),
        ("Voss[citation needed] led Norvane[a][note 2] until 2004.[7]", "Voss led Norvane until 2004."),
        ("Voss leads [Norvane](https://example.org/a).", "Voss leads Norvane."),
        ('She said "[t]he firm [is] sound[.]"', 'She said "the firm is sound."'),
        ("The dam stopped the flooding.The town grew.", "The dam stopped the flooding.|The town grew."),
        ("It runs on ASP.Net at Norvane.com today.", "It runs on ASP.Net at Norvane.com today."),
        ("Nor-\nvane hired Jean-\nPaul, its co-\nfounder.", "Norvane hired Jean-Paul, its co-founder."),
        ("A Leeds-\r\nbased ex-\r\necutive left.", "A Leeds-based executive left."),
        ("The sea-\nwall fell, so a sea-wall rose.", "The sea-wall fell, so a sea-wall rose."),
        ("The ﬁrm Nor\xadvane\u200b® hired\xa0Zoe\u0308 🎉 Voss.", "The firm Norvane hired Zoë Voss."),
        ("Norvane`s chief ran `make`.", "Norvane's chief ran `make`."),
        ("Odila( died 875) was his half- sister .", "Odila (died 875) was his half-sister."),
        ("Both pre- and post-war plans failed.", "Both pre- and post-war plans failed."),
        ('He wrote the book" Low Tide" in May.', 'He wrote the book "Low Tide" in May.'),
        ("Nora Voss (/ˈnɔːrə/; born 1950) sings.", "Nora Voss (born 1950) sings."),
        ("Nora Voss (German: [ˈnoːʁa] (listen)) sings.", "Nora Voss sings."),
        ("Li Wen (Chinese: 李文; pinyin: Lǐ Wén; born 1950) sings.", "Li Wen (born 1950) sings."),
        ("LONDON (Reuters) - Norvane grew.", "Norvane grew."),
        ("SAN JOSE, Calif., May 4, 2019 /PRNewswire/ -- Norvane grew.", "Norvane grew."),
        ("OSLO — Norvane grew.", "Norvane grew."),
        ("IBM — which makes computers — grew.", "IBM — which makes computers — grew."),
        ("Voss in Oslo. Image: Tom Reed (flickr).", "Voss in Oslo."),
        ("Voss waves. (AP Photo/Tom Reed)", "Voss waves."),
        ("She works at Kelder's. Voss does not.", "She works at Kelder's.|Voss does not."),
        (
            "Voss founded it in Leeds in 1990 with money.\nSales In Europe\nIt grew.",
            "Voss founded it in Leeds in 1990 with money.|It grew.",
        ),
        ("Dr. A. Voss joined Norvane Inc. She left in May.", "Dr. A. Voss joined Norvane Inc.|She left in May."),
        (
            "Voss (b. 1950. Oslo) met Lt. Col. Reed in St. Louis.",
            "Voss (b. 1950. Oslo) met Lt. Col. Reed in St. Louis.",
        ),
    ],
)
def test_clutter_is_read_through(untidy, clean):
    assert read(untidy) == clean.split("|")


def test_only_prose_is_read():
    text = """Norvane Buys Kelder Mills
By Tom Reed
Friday, January 4, 2019

Norvane bought Kelder Mills.

# Reaction in Oslo and Bergen

Early life of Nora Voss

Photo: Tom Reed

- Nora Voss leads Norvane
- Ida Lund leads Kelder Mills

[1] https://example.org/Norvane
"""
    assert read(text) == ["Norvane bought Kelder Mills.", "Nora Voss leads Norvane", "Ida Lund leads Kelder Mills"]


@pytest.mark.parametrize(
    "text", ["Norvane Buys Kelder", "voss founded norvane", "Nora Voss works for Norvane\nIda Lund works for Kelder"]
)
def test_a_document_of_fragments_is_read(text):
    assert read(text) == text.split("\n")


def test_a_title_is_not_read_twice():
    text = "Did Norvane buy Kelder?\n\nIt did in May."
    assert read(text, title="Did Norvane buy Kelder?") == ["It did in May."]


def test_a_sentence_runs_over_a_page_break():
    text = "The firm that Voss founded was sold to\n\nKelder Mills in May."
    assert read(text, pages=(0, text.index("Kelder"))) == [text.replace("\n\n", " ")]


@pytest.mark.parametrize("width", range(30, 130, 3))
def test_wrapping_changes_nothing(width):
    paragraphs = [
        "Norvane Holdings Chief Executive Nora Voss met Dr. Ida Lund of Kelder Mills Inc. in New York on 4 May 2019. "
        "They agreed on a price. Tom J. Reed, who chairs the Bank of North Yorkshire, lent Norvane Holdings the money.",
        "Kelder Mills was founded by Anders Kelder in Bergen, Norway, and moved to Leeds in 1921.",
    ]
    wrapped = "\n\n".join(["The deal", *(textwrap.fill(paragraph, width) for paragraph in paragraphs)])
    assert read(wrapped) == read("\n\n".join(paragraphs))


BITS = [
    "Voss",
    "ﬁrm",
    "e\u0301",
    "🎉",
    " ",
    "\n",
    "\r\n",
    "-",
    ".",
    "(",
    ")",
    '"',
    "[1]",
    "\xad",
    "\0",
    "\ud800",
    "The",
    ",",
]


@given(st.lists(st.sampled_from(BITS), max_size=30).map("".join))
def test_every_letter_read_comes_from_its_place_in_order(text):
    done = 0
    for piece in pieces(Document("id", "id", "", text), Gazetteer(())):
        assert piece.text == " ".join(piece.text.split()) != ""
        for at, character in enumerate(piece.text):
            if character in "VosThrm":
                start, end = piece.source(at, at + 1)
                assert text[start:end] == character
                assert start >= done
                done = end


@pytest.mark.parametrize("unit", ["word ", "x", "[1] ", "( ", "A. ", "a-\n", "Ab\n", '" ', ", ", "= ", "/ə", "\xad "])
def test_endless_text_is_cut_into_bounded_pieces(unit):
    sizes = [len(text) for text in read("Voss " + unit * 30_000 + " left.")]
    assert 0 < max(sizes) <= MAX_SENTENCE_CHARS
