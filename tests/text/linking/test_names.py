import pytest

from kbbuilder.config import TextSettings
from kbbuilder.records import Document, name_id
from kbbuilder.text import Analyser
from kbbuilder.text.linking import name_keys


def test_a_company_is_one_entity_with_or_without_its_legal_form(entity):
    found = [
        entity("Acme Inc. is based in Denver.", "Acme Inc."),
        entity("Helen Marsh founded ACME Incorporated in 1990.", "ACME Incorporated"),
        entity("Norvik Ltd. acquired Acme in 2001.", "Acme"),
    ]
    assert len({one.kb_id for one in found}) == 1


def test_a_country_is_one_entity_under_all_its_names(entity):
    found = [entity(f"Helen Marsh moved to the {form} in 1990.", "United States") for form in ("U.S.", "US", "USA")]
    assert {one.kb_id for one in found} == {entity("She left the United States in 1990.", "United States").kb_id}


def test_a_person_and_a_country_of_one_name_are_two(names):
    text = "Michael Jordan is an American athlete. Jordan was born in 1963. His aunt lives in Jordan."
    assert names(text, "Jordan") == ["Michael Jordan", "Jordan"]


def test_a_bare_surname_belongs_to_its_document(entity):
    assert entity("Smith was born in Leeds.", "Smith").kb_id != entity("Smith works in Lagos.", "Smith").kb_id


def test_a_region_tells_towns_apart(entity):
    texas = entity("Helen Marsh was born in Paris, Texas.", "Paris")
    france = entity("Helen Marsh was born in Paris, France.", "Paris")
    assert (texas.name, france.name) == ("Paris, Texas", "Paris")
    assert texas.kb_id != france.kb_id == entity("Helen Marsh lives in Paris.", "Paris").kb_id


def test_two_towns_of_one_name_in_one_document(names):
    text = "Helen Marsh was born in Paris, Texas. She died in Paris, France."
    assert names(text, "Paris") == ["Paris, Texas", "Paris"]


def test_a_list_of_places_is_no_address(names):
    assert names("Norvik Inc. has offices in London, Texas and Ohio.", "London") == ["London"]


def test_a_title_qualifier_tells_namesakes_apart(entity):
    painter = entity("Owen Pryce is a Welsh painter.", "Owen Pryce", title="Owen Pryce (painter)")
    bishop = entity("Owen Pryce was a Welsh bishop.", "Owen Pryce", title="Owen Pryce (bishop)")
    assert (painter.name, bishop.name) == ("Owen Pryce (painter)", "Owen Pryce (bishop)")
    assert painter.kb_id != bishop.kb_id


def test_a_title_joins_the_full_name_to_the_usual_one(entity):
    full = entity("Owen Gareth Pryce (born 1950) is a Welsh painter.", "Owen Gareth Pryce", title="Owen Pryce")
    assert full.kb_id == entity("Helen Marsh married Owen Pryce.", "Owen Pryce").kb_id


def test_a_surname_is_the_subject_and_not_a_relative(names):
    text = "Owen Pryce is a Welsh painter. His brother David Pryce lives in Leeds. Pryce was born in Cardiff."
    assert names(text, "Pryce") == ["Owen Pryce"]


def test_a_surname_that_two_people_share_has_no_entity(names):
    assert names("Owen Pryce met David Pryce in Leeds. Pryce was born in Cardiff.", "Pryce") == [None]


def test_an_honorific_picks_among_those_who_share_a_surname(names):
    text = "Owen Pryce met Helen Pryce in Leeds. Mrs. Pryce was born in Cardiff."
    assert names(text, "Pryce") == ["Helen Pryce"]


def test_a_father_is_not_a_short_form_of_his_son(entity):
    text = "Owen Gareth Pryce is a Welsh painter. His father, Owen Pryce, was born in Cardiff."
    assert entity(text, "Owen Pryce").kb_id != entity(text, "Owen Gareth Pryce").kb_id


def test_a_founder_is_not_the_company(names):
    text = "Henry Dalby founded Dalby Motors in 1920. Dalby was born in Leeds. Norvik Inc. acquired Dalby in 1970."
    assert names(text, "Dalby") == ["Henry Dalby", "Dalby Motors"]


def test_a_subsidiary_is_not_its_parent(entity):
    text = "Norvik Pictures is a subsidiary of Norvik. Norvik is based in Bergen."
    assert entity(text, "Norvik").kb_id != entity(text, "Norvik Pictures").kb_id


@pytest.mark.parametrize(
    ("text", "alias", "name"),
    [
        ("The Nordic Ferry Council (NFC) met in Oslo. The NFC is based in Bergen.", "NFC", "Nordic Ferry Council"),
        ("The Nordic Ferry Council met in Oslo. The NFC is based in Bergen.", "NFC", "Nordic Ferry Council"),
        ("Helen Marsh, also known as Nell Ashby, is an English writer.", "Nell Ashby", "Helen Marsh"),
        ("Helen Marsh (born Helen Ashby) is an English writer.", "Helen Ashby", "Helen Marsh"),
        ("Norvik Robotics is based in Bergen. Helen Marsh joined Norvik in 2001.", "Norvik", "Norvik Robotics"),
        ("Helen Marsh joined Tarn Marine (now Kelder Systems) in 2001.", "Tarn Marine", "Kelder Systems"),
        ("Kelder Point or Kelder Ness is a headland in Norway.", "Kelder Ness", "Kelder Point"),
        ("The US Ferry Service is in Boston. The Ferry Service hired Ann Roe.", "Ferry Service", "US Ferry Service"),
    ],
)
def test_aliases(entity, text, alias, name):
    assert entity(text, alias).name == name


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Tarn Yelland is a software company in Leeds.", "Tarn Yelland", "ORG"),
        ("Kestrel Vane was born in Leeds.", "Kestrel Vane", "PERSON"),
        ("Orsolya is a village in Hungary.", "Orsolya", "GPE"),
        ("Winter Harbour is a 1994 Canadian drama film.", "Winter Harbour", "WORK_OF_ART"),
    ],
)
def test_context_repairs_the_type(entity, text, name, kind):
    assert entity(text, name).type == kind


@pytest.mark.parametrize(
    ("text", "name", "typed"),
    [
        ("Acme Inc. is based in Denver.", "Acme Inc.", "acme corporation"),
        ("Helen Marsh lives in the United States.", "United States", "usa"),
        ("Helen Marsh was born in Paris, Texas.", "Paris, Texas", "Paris, Texas"),
        ("Helen Marsh was born on 4 March 1950.", "4 March 1950", "1950-03-04"),
        ("Helen Marsh is a painter.", "painter", "Painters"),
        ("Helen Marsh is a painter.", "Helen Marsh", "Dr. Helen Marsh"),
    ],
)
def test_a_typed_name_finds_its_entity(entity, text, name, typed):
    assert entity(text, name).kb_id.startswith(tuple(map(name_id, name_keys(typed))))


def test_without_coreference_only_equal_names_are_joined(pipeline):
    text = "Helen Marsh joined Acme Inc. in 1990. Marsh left Acme in 1995. She lives in Leeds."
    (result,) = Analyser(TextSettings(coreference=False), pipeline).analyse([Document.of_text(text)])
    found = {mention.text: mention.entity for sentence in result.sentences for mention in sentence.mentions}
    assert found["Acme"] == found["Acme Inc."]
    assert found["Marsh"] != found["Helen Marsh"]
    assert found["She"] is None


@pytest.mark.parametrize(
    "text",
    [
        "Owen Pryce called Helen Marsh on Monday.",
        "Owen Pryce later credited Helen Marsh.",
        "Owen Pryce, Helen Marsh or David Kern will speak.",
    ],
)
def test_neighbouring_names_are_not_aliases(entity, text):
    assert entity(text, "Owen Pryce").kb_id != entity(text, "Helen Marsh").kb_id


def test_a_surname_is_not_the_wife_who_is_named_later(names):
    assert names("Pryce was born in Cardiff. In 1990 he married Helen Pryce.", "Pryce") == ["Pryce"]


def test_a_party_is_one_entity_under_its_adjective_and_its_country(entity):
    texts = ("The U.S. Libertarian Party met in Denver.", "Helen Marsh leads the Libertarian Party.")
    ids = {entity(text, "Libertarian Party").kb_id for text in texts}
    assert ids == {entity("Helen Marsh is a Libertarian senator.", "Libertarian Party").kb_id}


def test_an_adjective_stands_for_the_place_that_its_document_names(names):
    assert names("Helen Marsh is an Alaskan painter. She lives in Alaska.", "Alaskan") == ["Alaska"]


@pytest.mark.parametrize("title", ["Norway, India sign defence accord", "Norway (talks with India end badly)"])
def test_a_headline_is_no_part_of_a_name(names, title):
    assert names("Norway signed an accord with India.", "Norway", title=title) == ["Norway"]


def test_a_surname_is_the_person_named_before_whatever_the_verb_suggests(names):
    assert names("Owen Garrow is a banker. Garrow bought Brixel in 2019.", "Garrow") == ["Owen Garrow"]
    assert names("Henry Dalby founded Dalby in 1903. Dalby makes cars in Leeds.", "Dalby") == ["Dalby", "Dalby"]
    assert names("Henry Dalby founded Dalby in 1903. Dalby was born in Leeds.", "Dalby") == ["Dalby", "Henry Dalby"]


def test_a_short_name_that_is_defined_in_a_list_does_not_take_in_the_next_item(entity):
    text = "Our rivals include Norvik Inc., or Norvik, Tarn, Kelder Incorporated, or Kelder, and Orvane."
    assert len({entity(text, name).kb_id for name in ("Norvik", "Tarn", "Kelder", "Orvane")}) == 4
