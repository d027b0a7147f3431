import pytest


@pytest.mark.parametrize(
    ("text", "form", "expected"),
    [
        ("Maria Lindqvist is a chemist. She was born in Uppsala.", "She", "Maria Lindqvist"),
        ("Peter Okafor hired Maria Lindqvist in 1999. She was born in Uppsala.", "She", "Maria Lindqvist"),
        ("Maria Lindqvist hired Peter Okafor in 1999. He was born in Lagos.", "He", "Peter Okafor"),
        ("Ngozi Adeyemi is a Nigerian writer. She lives in Lagos.", "She", "Ngozi Adeyemi"),
        ("After his retirement in 2004, Peter Okafor moved to Lagos.", "his", "Peter Okafor"),
        ("Norvik Inc. makes boats. It was founded in 1950.", "It", "Norvik Inc."),
        ("Norvik Inc. makes boats. The company is based in Bergen.", "The company", "Norvik Inc."),
        ("Norvik Inc. is a shipping company. In 1990 the firm moved to Bergen.", "the firm", "Norvik Inc."),
        ("Norvik Inc. made a loss. The Seattle-based company was founded in 1990.", "company", "Norvik Inc."),
        ("The Grey Lanterns are a rock band. They were formed in Leeds.", "They", "Grey Lanterns"),
        ('"I was born in Uppsala," said Maria Lindqvist.', "I", "Maria Lindqvist"),
        ("Maria Lindqvist is a Swedish singer. The singer lives in Uppsala.", "The singer", "Maria Lindqvist"),
    ],
)
def test_resolves(names, text, form, expected):
    (name,) = names(text, form)
    assert name.removeprefix("The ") == expected


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("She was born in Uppsala.", "She"),
        ("Peter Okafor is a chemist. She was born in Uppsala.", "She"),
        ("Peter Okafor and David Marsh founded a school. He was born in Lagos.", "He"),
        pytest.param(
            "Maria Lindqvist met Helen Marsh. She was born in Uppsala.",
            "She",
            marks=pytest.mark.xfail(reason="the starter leans to the subject", strict=False),
        ),
        ("Police questioned Peter Okafor. A spokesman said he would visit Lagos.", "he"),
        ("Peter Okafor has a daughter and a brother. His brother is a pilot. He lives in Lagos.", "He"),
        ("Norvik Inc. makes boats. It is likely that Sweden will object.", "It"),
        ("Norvik Inc. builds ferries. A storm struck on the coast. It flooded Bergen.", "It"),
        ("Peter Okafor married Maria Lindqvist. They live in Uppsala.", "They"),
        ("Maria Lindqvist is a chemist. I was born in Uppsala.", "I"),
    ],
)
def test_abstains(names, text, form):
    assert names(text, form) == [None]


def test_an_object_pronoun_is_not_its_own_subject(names):
    assert "David Marsh" not in names("Peter Okafor is a chemist. David Marsh hired him in 1999.", "him")


def test_a_description_that_could_be_either_is_no_mention(names):
    assert names("Norvik Inc. and Tessel Ltd. make boats. The company is based in Bergen.", "The company") == []


def test_a_title_gives_the_subject_that_the_text_leaves_out(names):
    assert names("She was born in Uppsala.", "She", title="Maria Lindqvist") == ["Maria Lindqvist"]


@pytest.mark.parametrize("title", ["Ferry sinks off Bergen", "Meeting Notes", "Maria Lindqvist Joins Norvik Board"])
def test_a_headline_names_no_subject(names, title):
    assert names("She was born in Uppsala.", "She", title=title) == [None]


def test_a_spouse_belongs_to_the_parent_just_named(names):
    text = "Owen Pryce is a Welsh painter. He is the son of David Kern and his wife Helen."
    assert names(text, "his") == ["David Kern"]


def test_a_quoted_pronoun_is_not_the_speaker(names):
    text = 'Owen Pryce was injured in Leeds. David Kern said, "We all miss him."'
    assert "David Kern" not in names(text, "him")


def test_a_description_is_not_the_other_party_to_its_own_relation(parse):
    parsed = parse("In 1983, the bank was acquired by Norvik Bank, which is listed on the Oslo Stock Exchange.")
    assert [each.text for each in parsed.mentions if each.kind == "description"] == []
