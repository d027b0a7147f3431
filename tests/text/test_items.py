"""List items are read with their lead-ins, and the rows of tables with their headers."""

import pytest

from kbbuilder.records import arcs_of

LEAD_IN = "Norland Freight has acquired the following companies:"
ITEMS = ("Halvex Systems", "Corvane Robotics")


def read_as(parsed, relation):
    """The pairs of mentions that the starter scored for a relation."""
    return {
        tuple(next(each.text for each in sentence.mentions if each.root == root) for root in (score.head, score.tail))
        for sentence in parsed.sentences
        for score in sentence.scores
        if score.relation == relation and score.chance > 0.5
    }


@pytest.mark.parametrize("layout", ["{}\n\n- {}\n\n- {}", "{}\n1. {};\n2. {}.", "{}\n\n    {}\n\n    {}"])
def test_a_list_is_one_sentence_with_true_offsets(parse, layout):
    text = "Norland Freight grew in 2019.\n\n" + layout.format(LEAD_IN, *ITEMS)
    parsed = parse(text)
    assert read_as(parsed, "owned_by") == {(item, "Norland Freight") for item in ITEMS}
    assert [each.text for each in parsed.sentences] == text.split("\n\n", 1)
    for sentence in parsed.sentences:
        assert all(text.startswith(word, at) for word, at in zip(sentence.words, sentence.starts, strict=True))
        assert all(" ".join(sentence.words[each.first : each.stop]) == each.text for each in sentence.mentions)
    assert all(text[each.start : each.end] == each.text for each in parsed.mentions)
    arcs = [arc.kb_id for arc in arcs_of("document", parsed)]
    assert len(arcs) == len(set(arcs))


def test_a_heading_leads_in(parse):
    (sentence,) = parse("# Subsidiaries of Norland Freight\n\n- {}\n- {}".format(*ITEMS)).sentences
    assert [each.text for each in sentence.mentions if each.kind == "name"] == ["Norland Freight", *ITEMS]


def test_a_pronoun_in_a_lead_in_keeps_its_antecedent(parse):
    parsed = parse("Norland Freight Ltd makes ships. It has acquired:\n\n- {}\n- {}".format(*ITEMS))
    name, pronoun, *_ = parsed.mentions
    assert (pronoun.text, pronoun.entity) == ("It", name.entity)


@pytest.mark.parametrize(
    ("lead_in", "item"),
    [
        (LEAD_IN, "Mara Tolland works for Tessel Labs."),
        (LEAD_IN, "Jen-Li Huang co-founded TESSEL in 1993 and has served as our President since our inception."),
        ("Speakers:", "Mara Tolland of Tessel Labs"),
    ],
)
def test_an_item_that_needs_no_lead_in_stands_alone(parse, lead_in, item):
    assert [each.text for each in parse(f"{lead_in}\n\n- {item}").sentences] == [item]


def test_a_row_is_read_and_its_headers_are_no_mentions(parse):
    row = "Company: Halvex Systems; Chief executive: Mara Tolland; Headquarters: Leeds"
    parsed = parse(f"The table lists the members.\n\n{row}\n\nItem: Sales in Leeds; 2022: 1,400; 2023: 1,900")
    (sentence,) = parsed.sentences
    assert sentence.text == row
    assert [each.text for each in sentence.mentions] == ["Halvex Systems", "Mara Tolland", "Leeds"]
    assert read_as(parsed, "has_ceo") == {("Halvex Systems", "Mara Tolland")}


def test_a_name_in_a_heading_is_a_mention_without_arcs(parse):
    parsed = parse("Tolland Steps Down\n\nMara Tolland has left Halvex Systems. Tolland is tired.")
    heading, name, _, lone = parsed.mentions
    assert (heading.start, heading.text) == (0, "Tolland")
    assert heading.entity == name.entity == lone.entity
    assert set(parsed.unpaired) == {heading, lone}
