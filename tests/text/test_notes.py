"""Text as people first try it: a statement to a line, with little punctuation and any case."""

import pytest

from kbbuilder.records import Tag


@pytest.fixture(scope="module")
def names(parse):
    def names(text):
        return [[one.text for one in sentence.mentions if one.kind == "name"] for sentence in parse(text).sentences]

    return names


@pytest.mark.parametrize(
    "text",
    [
        "Acme bought Brixel\nJane Doe leads Acme\nTom Reed lives in Leeds",
        "Acme bought Brixel\nJane Doe leads Acme\nTom Reed lives in Leeds.",
        "Notes\n\nWe spoke at length.\n\n- Acme bought Brixel\n- Jane Doe leads Acme\n- Tom Reed lives in Leeds",
        "We spoke.\n\nAcme bought Brixel\n\nJane Doe is CEO of Acme\n\nTom Reed lives in Leeds\n\nThat is all.",
        "acme corp acquired brixel\njane doe works for acme\ntom reed lives in leeds",
    ],
)
def test_each_line_is_a_statement(names, text):
    first, *rest = names(text)
    assert first[1:] == ["Brixel"]
    assert rest == [["Jane Doe", "Acme"], ["Tom Reed", "Leeds"]]


def test_text_in_one_case_has_names(names):
    assert names("steve jobs founded apple in 1976.") == [["Steve Jobs", "Apple"]]
    assert names("JANE DOE WORKS FOR IBM IN LONDON.") == [["JANE DOE", "IBM", "LONDON"]]
    assert not any(names("the weather was bad and we stayed at our house."))


@pytest.mark.parametrize("text", ["ßeta and ǆemal met jane doe in paris.", "İREM KAYA LIVES IN PARIS."])
def test_offsets_survive_letters_that_change_length_with_their_case(parse, text):
    last = parse(text).sentences[0].mentions[-1]
    assert text[last.start : last.end].lower() == "paris"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3M acquired Acelity.", ["3M", "Acelity"]),
        ("Mike Roman is the CEO of 3M.", ["Mike Roman", "3M"]),
        ("Acme raised $3M in Spain.", ["Acme", "Spain"]),
        ("Acme has 5M users in Spain.", ["Acme", "Spain"]),
        ("Acme bought Brixel GmbH.The deal was small.", ["Acme", "Brixel GmbH"]),
        ("WHO is based in Geneva.", ["WHO", "Geneva"]),
        ("Tunde Okafor is a Nigerian chemist.", ["Tunde Okafor", "Nigerian"]),
        ("Gitta Holm married Per Lund.", ["Gitta Holm", "Per Lund"]),
    ],
)
def test_names_that_look_like_other_words(names, text, expected):
    assert names(text) == [expected]


def test_a_tagged_concept_keeps_its_id(parse):
    tags = (Tag(0, 14, "U-PERSON", "p1"), Tag(23, 37, "U-CONCEPT", "c1"))
    found = parse("Ingrid Solberg studies marine biology.", tags=tags, fully_tagged=True)
    assert {entity.external_id for entity in found.entities} == {"p1", "c1"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dove is a brand of Unilever.", ["Dove", "Unilever"]),
        (
            "Tom Lee studied at the Central School of Speech and Drama.",
            ["Tom Lee", "Central School of Speech and Drama"],
        ),
        ("Kakae's son Kahekili I succeeded his father.", ["Kakae", "Kahekili I"]),
        ("The Rise of Norvik was released by Tom Lee.", ["The Rise of Norvik", "Tom Lee"]),
    ],
)
def test_names_are_whole(names, text, expected):
    assert names(text) == [expected]


def test_the_first_year_of_a_span_before_christ_is_no_date(parse):
    found = parse("King Psammetichus I (664–610 BC) built a garrison.")
    assert [entity for entity in found.entities if entity.type == "DATE"] == []


def test_a_nationality_names_the_country(parse):
    found = parse("Italian Prime Minister Giulia Ferri met an Italian painter in Italy.")
    ids = {entity.kb_id: entity.name for entity in found.entities}
    assert [ids[m.entity] for m in found.sentences[0].mentions if "Ital" in m.text] == ["Italy"] * 3
