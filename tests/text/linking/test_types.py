import pytest

AS_A_COMPANY = pytest.mark.xfail(
    reason="the starter takes a name for a company’s where the verb suits a company", strict=True
)


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Priya Raman toured Bergen.", "Bergen", "GPE"),
        ("Sade Lindqvist grew up in Umeå.", "Umeå", "GPE"),
        ("Zendaro is headquartered in Tromsø.", "Tromsø", "GPE"),
        ("Acme will expand to Oslo and Stavanger.", "Stavanger", "GPE"),
        ("Teuku Rahmat is from Medan.", "Medan", "GPE"),
        ("Voltara hired Tunde Okafor as chief executive.", "Tunde Okafor", "PERSON"),
        ("It was founded in 2011 by Marta Quill.", "Marta Quill", "PERSON"),
        ("Raeburn moved to Perth with his wife.", "Raeburn", "PERSON"),
        ("Teuku Rahmat works for Lumora.", "Lumora", "ORG"),
        ("Dario Fenn plays for Aston Villa.", "Aston Villa", "ORG"),
        ("Orla Finnegan runs Brightwater.", "Brightwater", "ORG"),
        ("Norsk Hydro appointed Eivind Kallevik as CEO.", "Norsk Hydro", "ORG"),
        ("Kwame Asante is based in Porto.", "Kwame Asante", "PERSON"),
        ("Kwame Asante bought Brixel.", "Kwame Asante", "PERSON"),
        pytest.param(
            "Halden Marine Inc. is headquartered in Oslo.\n\nIngrid Solberg works for Voltara Batteries Ltd.\n\n"
            "Oslo honoured Priya Raman and Halden Marine Inc.",
            "Priya Raman",
            "PERSON",
            marks=pytest.mark.xfail(reason="the starter gives a name the type of the one listed with it", strict=True),
        ),
    ],
)
def test_context_repairs_a_type(entity, text, name, kind):
    assert entity(text, name).type == kind


@pytest.mark.parametrize("name", ["Acme", "Voltara", "Lumora", "Nvidia"])
def test_a_company_is_one_entity_however_the_pipeline_types_it(entity, name):
    texts = (
        "{} bought Brixel in 2019.",
        "{} reported record revenue on Tuesday.",
        "Shares of {} fell on Monday.",
        "Jane Doe joined {} in 2015.",
        "{} is based in Porto.",
        "{} makes lamps in Oaxaca.",
        "{} said it would open an office in Lisbon.",
        "{} grew quickly in 2019. The company has offices in Lisbon.",
    )
    assert (
        len(
            {entity(text.format(name), name).kb_id for text in texts}
            | {entity(f"{name} Inc. is in Oslo.", f"{name} Inc.").kb_id}
        )
        == 1
    )


@pytest.mark.parametrize(
    "texts",
    [
        ("Smith married Jane Doe in 2001.", "Smith was born in Leeds."),
        pytest.param(("Smith bought Acme in 2001.", "Smith is based in Leeds."), marks=AS_A_COMPANY),
    ],
)
def test_a_bare_surname_stays_in_its_document(entity, texts):
    found = [entity(text, "Smith") for text in texts]
    assert {one.type for one in found} == {"PERSON"}
    assert len({one.kb_id for one in found}) == len(texts)


@pytest.mark.parametrize(
    "verb",
    ["flew to", pytest.param("visited", marks=pytest.mark.xfail(reason="one can visit a person too", strict=True))],
)
def test_a_known_place_has_other_senses_where_the_verb_needs_them(entities, verb):
    jordans = entities(f"Jordan played for the Chicago Bulls. He later {verb} Jordan.", "Jordan")
    assert [one.type for one in jordans] == ["PERSON", "GPE"]


def test_a_town_and_its_club_are_two(entities):
    club, city = entities("Dario Fenn plays for Barcelona. He lives in Barcelona.", "Barcelona")
    assert (club.type, city.type) == ("ORG", "GPE")
    assert club.kb_id != city.kb_id


def test_the_only_company_stays_in_mind(names):
    filler = "Demand has grown. Prices have fallen. Output rose. Analysts expect more. Competition is fierce."
    assert names(f"Voltara Inc. makes batteries. {filler} The company is based in Oslo.", "The company") == [
        "Voltara Inc."
    ]


def test_a_title_names_the_company_that_its_text_does_not(names):
    assert names("It was founded in 2011 by Marta Quill.", "It", title="Voltara") == ["Voltara"]
    assert names("The company is based in Upington.", "The company", title="Karoo Solar") == ["Karoo Solar"]
    assert names("It was founded in 2011 by Marta Quill.", "It", title="Meeting Notes") == [None]


def test_an_object_it_is_resolved(names):
    assert names("Brixel Ltd grew fast. Jane Doe acquired it in 2019.", "it") == ["Brixel Ltd"]


def test_a_company_is_not_he_while_a_man_is_in_mind(names):
    assert names("Tom Reed resigned in 2019. Hattori Motors thanked his team in Leeds.", "his") == ["Tom Reed"]


def test_a_subject_that_may_be_a_mistyped_person_is_a_reason_to_abstain(names):
    text = "Tom Reed won the race in May. Hattori enjoyed a good spring in Spain. He came fourth in Italy."
    assert names(text, "He") != ["Tom Reed"]
