"""Quoted mail, and names that are wrapped after their first word."""

import textwrap

import pytest

from tests.text.test_reading import read

PARAGRAPHS = [
    "As you may have seen in the papers, Halvex Systems was acquired by Norland Freight last week. It is keen to talk.",
    "We will have to look at all of the supply contracts again next year if Tessel Labs buys Corvane Robotics.",
]


@pytest.mark.parametrize("marks", ["> ", ">", ">> ", "> > > ", "  > "])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_quoted_lines_read_as_they_would_unquoted(marks, newline):
    for width in range(40, 80):
        lines = [*textwrap.wrap(PARAGRAPHS[0], width), "", *textwrap.wrap(PARAGRAPHS[1], width)]
        text = newline.join(["Mara Tolland wrote:", *((marks + line).rstrip() for line in lines), "I agree."])
        assert read(text) == ["Mara Tolland wrote:", *read("\n\n".join(PARAGRAPHS)), "I agree."]


def test_a_reply_is_not_joined_to_what_it_quotes():
    text = "> > Do you happen to know who it is that bought Halvex\n> Norland Freight did, or so I hear\nThat is right."
    assert read(text)[-1] == "That is right."
    assert not any("Halvex Norland" in sentence for sentence in read(text))


def test_a_quoted_line_that_was_wrapped_again_is_mended():
    text = (
        "> > As you may have seen in the papers, Halvex Systems was acquired by Norland\n> Freight\n"
        "> > Group last week."
    )
    assert read(text) == [PARAGRAPHS[0].partition(" last")[0] + " Group last week."]


def test_a_comparison_is_no_quotation_mark():
    assert read("Norland has a stake of\n>50% in Halvex.") == ["Norland has a stake of >50% in Halvex."]


def first_name(parse, text, **fields):
    parsed = parse(text, **fields)
    first = next(mention for mention in parsed.sentences[0].mentions if mention.kind == "name")
    return next(entity.name for entity in parsed.entities if entity.kb_id == first.entity)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Émile\nZola was born in Paris.", "Émile Zola"),
        ("E\u0301mile\r\nZola was a French novelist.", "Émile Zola"),
        ("It rained.\n\nMarie\nCurie was born in Warsaw.", "Marie Curie"),
        ("It rained.\nMarie\nCurie's husband lived in Paris.", "Marie Curie"),
        ("> Marie\n> Curie was born in Warsaw.", "Marie Curie"),
        ("Gabriel\nGarcía Márquez was born in Aracataca.", "Gabriel García Márquez"),
        ("Tunde\nOkafor was born in Lagos.", "Tunde Okafor"),
        ("Halvex\nSystems is based in Leeds.", "Halvex Systems"),
        ("Norland\nFreight is based in Leeds. We like Norland Freight.", "Norland Freight"),
        ("Biography\nTolland was born in Paris.", "Tolland"),
        ("Acquisitions\nNorland Freight is based in Leeds.", "Norland Freight"),
        ("Norvane\nNorvane is based in Leeds.", "Norvane"),
        ("Norvane\nMara Tolland was born in Leeds.", "Mara Tolland"),
        ("Leeds\nOkafor was born in Lagos.", "Okafor"),
        ("Thanks.\nMarie\nTessel Labs is based in Leeds.", "Tessel Labs"),
        ("Marie\nPeter Lang was born in Leeds.", "Peter Lang"),
    ],
)
def test_a_name_is_joined_over_a_line_and_a_heading_or_signature_is_not(parse, text, name):
    assert first_name(parse, text) == name


def test_the_first_word_of_a_wrapped_name_is_no_title(parse):
    assert first_name(parse, "Émile\nZola was a French novelist.", title="Émile") == "Émile Zola"


def test_a_short_line_that_stops_inside_a_name_runs_on():
    rest = "in 2019, after a long contest that was followed closely by all of the papers."
    assert read(f"Tarn was acquired by Norland\nFreight {rest}") == [f"Tarn was acquired by Norland Freight {rest}"]
    assert read(f"Tarn was acquired by Norland\nLater {rest}")[-1] == f"Later {rest}"
