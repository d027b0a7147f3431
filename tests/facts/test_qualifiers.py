import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.english.qualifiers import qualified
from kbbuilder.english.sums import amount_in, share_in
from kbbuilder.records import Label, arcs_of
from kbbuilder.records.qualifiers import Amount
from kbbuilder.records.scores import PairStatus, RelationScore, Statuses
from kbbuilder.records.statements import qualifier_spans


def pointed(marked):
    """The tokens, and the range of those between brackets."""
    before, inside, after = (part.split() for part in marked.replace("]", "[").split("["))
    return before + inside + after, len(before), len(before + inside)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("for [$ 240 million] in 2015", (240_000_000, "USD")),
        ("for [$ 240] million", (240_000_000, "USD")),
        ("in a [$ 1.1 billion] deal", (1_100_000_000, "USD")),
        ("for [A$ 5 m]", (5_000_000, "AUD")),
        ("for US$ [2,500,000] .", (2_500_000, "USD")),
        ("for [£ 3.2bn] ( $ 5 billion )", (3_200_000_000, "GBP")),
        ("for [EUR 12 million]", (12_000_000, "EUR")),
        ("for [$ 4 million Canadian dollars]", (4_000_000, "CAD")),
        ("for [two hundred and fifty million euros]", (250_000_000, "EUR")),
        ("for [one euro]", (1, "EUR")),
        ("for [$ 9.50]", (9.5, "USD")),
        ("for [3 billion pesos]", (3_000_000_000, None)),
        ("for [$ 26] a share", None),
        ("for [$ 2 - 3 billion]", None),
        ("for between $ 2 billion and [$ 3 billion]", None),
        ("for [US$ 7] to US$ 7.5 billion", None),
        ("for [an undisclosed sum]", None),
        ("for [2015]", None),
        ("bought [5 million] shares", None),
    ],
)
def test_sums(marked, expected):
    assert amount_in(*pointed(marked)) == (expected and Amount(*expected))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("a [29 %] stake", 0.29),
        ("a [50.1] per cent stake", 0.501),
        ("[fifty - one percent]", 0.51),
        ("from 10 % to [25 %]", 0.25),
        ("[a quarter] of", 0.25),
        ("[half]", 0.5),
        ("[more than half]", None),
        ("[20 - 30 %]", None),
        ("[140 %]", None),
        ("a [majority] stake", None),
    ],
)
def test_shares(marked, expected):
    assert share_in(*pointed(marked)) == expected


@given(
    st.lists(
        st.sampled_from(
            [
                "$",
                "US$",
                "A",
                "a",
                "9",
                "1,000",
                "0",
                "٣",
                ".",
                "-",
                "one",
                "hundred",
                "and",
                "m",
                "K",
                "ſ",
                "million",
                "%",
                "half",
                "euros",
                "rs",
            ]
        )
    )
)
def test_any_words_give_a_value_or_none(words):
    amount, share = amount_in(words, 0, len(words)), share_in(words, 0, len(words))
    assert (amount is None or amount.value >= 0) and (share is None or 0 < share <= 1)


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("Halden Marine bought Voltara Batteries in March 2015.", None, "2015-03"),
        ("Halden Marine bought Voltara Batteries on Monday.", "2019-01-04", "2018-12-31"),
        ("Halden Marine bought Voltara Batteries on Monday.", None, None),
        ("Halden Marine has sponsored Voltara Batteries since 2015.", None, "2015"),
        ("Halden Marine bought Voltara Batteries.", "2019-01-04", None),
    ],
)
def test_a_date_is_as_precise_as_the_text_for_a_users_relation_too(parse, text, date, expected):
    parsed = parse(text, date=date)
    arc = next(arcs_of("document", parsed))
    dates = {entity.kb_id: entity.value for entity in parsed.entities if entity.value}
    said = qualified(Label(arc.kb_id, "took_over", False, 0.9), arc, Relation(), dates).qualifiers
    assert (said.valid_from, said.valid_to) == (expected, None)


@pytest.mark.parametrize(
    ("text", "start", "end", "expected"),
    [
        ("Jane Roe worked for Boeing (1998 – 03).", "1998", "03", ("1998", "2003")),
        ("Jane Roe worked for Boeing from 2005 to 2001.", "2005", "2001", (None, None)),
        ("Jane Roe joined Boeing in 2005.", "2005", "2005", ("2005", None)),
        ("Jane Roe joined Boeing with 250 others.", "250", "others", (None, None)),
    ],
)
def test_what_is_pointed_to_must_be_a_period(parse, text, start, end, expected):
    parsed = parse(text)
    arc = next(arcs_of("document", parsed))
    at = arc.sentence.words.index
    spans = ("from", at(start), at(start) + 1), ("to", at(end), at(end) + 1)
    score = RelationScore(arc.head.root, arc.tail.root, "works_for", 1, Statuses(1, 0, 0, 0, 0, 0), spans)
    arc = replace(arc, sentence=replace(arc.sentence, scores=(score,)))
    dates = {entity.kb_id: entity.value for entity in parsed.entities if entity.value}
    said = qualified(Label(arc.kb_id, "works_for", False, 0.9), arc, Relation(), dates).qualifiers
    assert (said.valid_from, said.valid_to) == expected


@pytest.mark.parametrize(("chance", "year"), [(0.9, "2005"), (0.05, "2010")])
def test_a_users_relation_takes_the_date_of_a_built_in_one_only_if_that_is_likely(parse, chance, year):
    arc = next(arcs_of("document", parse("Jane Roe met Boeing in 2005 and 2010.")))
    at, roots = arc.sentence.words.index, (arc.head.root, arc.tail.root)
    of_relation, of_pair = ((("from", at(each), at(each) + 1),) for each in ("2005", "2010"))
    score = RelationScore(*roots, "works_for", chance, Statuses(1, 0, 0, 0, 0, 0), of_relation)
    sentence = replace(arc.sentence, scores=(score,), statuses=(PairStatus(*roots, "asserted", of_pair),))
    assert qualifier_spans(replace(arc, sentence=sentence), "advises") == {"from": (at(year), at(year) + 1)}
