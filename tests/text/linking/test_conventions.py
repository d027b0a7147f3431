"""The conventions of contracts, filings and transcripts."""

import pytest

from kbbuilder.config import Relation
from kbbuilder.facts.verdicts import overrule
from kbbuilder.records import arcs_of
from kbbuilder.records.stored import Verdict


@pytest.mark.parametrize(
    "definition",
    [
        'Norvik Ltd. (the "Buyer") and Tarn LLC (the "Seller") agree as follows.',
        "Tarn LLC (“Seller”) has a contract with Norvik Ltd. (“Buyer”) for six ships.",
        'Norvik Ltd., a company with offices in Bergen, Norway (hereinafter the "Buyer"), deals with Tarn LLC.',
        "Norvik Ltd. (hereinafter referred to as the Buyer) deals with Tarn LLC.",
        'In this agreement with Tarn LLC, "Buyer" means Norvik Ltd. and no one else.',
    ],
)
def test_a_defined_term_stands_for_its_name(names, entity, definition):
    text = f"{definition} Tarn LLC is in Leith. The Buyer is based in Oslo."
    assert names(text, "The Buyer") == ["Norvik Ltd."]
    assert entity(text, "Norvik Ltd.").aliases == ()


def test_a_term_may_be_defined_again(names):
    lease = '{} (the "Tenant") has signed. The Tenant is based in Oslo.'
    text = f"{lease.format('Norvik Ltd.')}\n\n{lease.format('Tarn LLC')}"
    assert names(text, "The Tenant") == ["Norvik Ltd.", "Tarn LLC"]


def test_a_term_that_nothing_defines_is_no_entity(parse):
    assert [each.name for each in parse("The Buyer is based in Oslo.").entities] == ["Oslo"]


def test_a_term_for_a_deal_is_not_the_name_before_it(entity):
    assert entity('Norvik Ltd. agreed to buy Tarn LLC (the "Merger") in 2019.', "Tarn LLC").aliases == ()


def test_a_ticker_is_its_company(entity):
    text = "Norvik Group plc (LSE: QXB; NYSE: ZZT) owns Tarn. Investors sold ZZT and bought Tarn."
    assert entity(text, "ZZT").name == "Norvik Group plc"


@pytest.mark.parametrize(
    "opening",
    [
        'Norvik Inc. ("we", "our" or the "Company") makes boats.',
        'References to "we" and "the Company" refer to Norvik Inc. and its subsidiaries.',
        "Norvik Inc. makes boats. Our customers like them. Our revenue grew, and our employees are proud.",
    ],
)
def test_a_company_is_we_in_its_own_report_outside_quotations(names, opening):
    quoted = '"Come with us to Oslo," the poster says.\n\n'
    text = f"{quoted}{opening} Tarn LLC is a rival. We are based in Oslo. The Company is in Bergen."
    assert names(text, "We") == names(text, "The Company") == ["Norvik Inc."]
    assert names(text, "us")[0] is None


def test_a_parent_and_a_subsidiary_differ_in_legal_form(entity):
    text = "Norvik GmbH is a subsidiary of Norvik Inc. in Germany. Norvik is based in Denver."
    parent = entity(text, "Norvik")
    assert parent.name == "Norvik Inc."
    assert parent.kb_id == entity("Norvik Inc. is in Denver.", "Norvik Inc.").kb_id != entity(text, "Norvik GmbH").kb_id


def test_spellings_of_one_legal_form_are_one(entity):
    assert entity("Norvik Corp. is in Oslo. Tarn sued Norvik Corporation in 2019.", "Norvik Corp.").aliases


def test_a_defined_short_name_is_not_the_subsidiary_that_bears_it(names):
    text = (
        'Norvik Holdings, Inc. ("Norvik") owns Norvik, Inc. in Ohio and Norvik (Europe) Ltd. in Ireland. '
        "Norvik is based in Denver. Norvik (Europe) is based in Cork."
    )
    assert names(text, "Norvik, Inc.") == ["Norvik, Inc."]
    assert names(text, "Norvik")[-2:] == ["Norvik Holdings, Inc.", "Norvik (Europe) Ltd."]


@pytest.mark.parametrize("label", ["{}: ", "[00:12] {}: ", "{} (Norvik): ", "{}:\n", "{} -- Chief Executive\n\n"])
def test_i_is_the_speaker_until_the_next_label(names, label):
    turns = [label.format("Helen Marsh") + "Well. I live in Oslo.", label.format("Owen Pryce") + "I live in Leeds."]
    assert names("\n\n".join([*turns, "Q: And should I live in Oslo?"]), "I") == ["Helen Marsh", "Owen Pryce", None]


def test_he_is_neither_speaker(parse, names):
    text = "Peter Lomax: What do you know about Owen Pryce?\nDavid Kern: He works for Norvik Capital."
    assert names(text, "He") == ["Owen Pryce"]
    answer = parse(text).sentences[-1]
    assert all(answer.mentions[0].root not in (score.head, score.tail) for score in answer.scores)


def test_they_is_each_of_two_people(parse, names):
    text = "Helen Marsh and Owen Pryce met in 2001. They founded Norvik Robotics."
    assert names(text, "They") == ["Helen Marsh", "Owen Pryce"]
    arcs = [arc for arc in arcs_of("document", parse(text)) if arc.head.text == "They"]
    assert len({arc.kb_id for arc in arcs}) == len(arcs) == 2


def test_a_relative_with_only_a_first_name_is_someone_new(names):
    text = "Simon Quill spoke in Leeds. Owen Pryce won. Pryce's son, Simon, lives in Oslo. Simon works for Norvik."
    assert names(text, "Simon") == ["Simon", "Simon"]


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("Helen Marsh reports to Internal Audit in Oslo.", "Internal Audit"),
        ("Norvik sells quantum flux engines, or QFE, in Oslo. QFE is based in Bergen.", "QFE"),
        ("Norvik makes GPUs. GPU grew in Oslo last year.", "GPU"),
    ],
)
def test_a_common_noun_with_capitals_is_no_entity(parse, text, noun):
    assert noun not in {each.name for each in parse(text).entities}


def test_a_verdict_on_they_is_about_each_of_them(parse):
    sentence = "They founded Norvik Robotics."
    parsed = parse(f"Helen Marsh and Owen Pryce met in 2001. {sentence}")
    verdict = Verdict(sentence, (13, 28), (0, 4), "founded_by")
    arcs = [arc for arc in arcs_of("document", parsed) if arc.head.text == "They"]
    assert [len(overrule(arc, [], [verdict], {"founded_by": Relation()})) for arc in arcs] == [1, 1]
