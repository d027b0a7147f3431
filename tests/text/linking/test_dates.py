import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.english.date_values import absolute_date, date_name, relative_date

FRIDAY = "2019-01-04"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4 March 2019", "2019-03-04"),
        ("Monday, Mar. 4, 2019", "2019-03-04"),
        ("the 4th of March, 2019", "2019-03-04"),
        ("Sept. 2019", "2019-09"),
        ("987", "0987"),
        ("2019-03-04", "2019-03-04"),
        ("04/22/1977", "1977-04-22"),
        ("03/04/2019", None),
        ("31 February 2019", None),
        ("the 1990s", None),
        ("2010-11", None),
        ("1992 to 2002", None),
        ("300 BC", None),
        ("300 years", None),
    ],
)
def test_absolute(text, value):
    assert absolute_date(text) == value


@pytest.mark.parametrize(
    ("text", "form", "value"),
    [
        ("Norvik Inc. closed its plant on Monday.", "Monday", "2018-12-31"),
        ("Norvik Inc. will close its plant on Monday.", "Monday", "2019-01-07"),
        ("Norvik Inc. closed its plant on Friday.", "Friday", FRIDAY),
        ("Norvik Inc. closed its plant yesterday.", "yesterday", "2019-01-03"),
        ("Norvik Inc. closed its plant last year.", "last year", "2018"),
        ("Norvik Inc. closed its plant on 4 March.", "4 March", "2018-03-04"),
        ("Norvik Inc. will close its plant on 4 March.", "4 March", "2019-03-04"),
    ],
)
def test_relative_dates_need_the_documents_date(entities, text, form, value):
    assert [entity.value for entity in entities(text, form, date=FRIDAY)] == [value]
    assert entities(text, form) == [None]


def test_a_day_in_a_story_of_another_year_is_not_dated_by_the_document(entities):
    text = "Norvik Inc. struggled in 1990. On 4 March the company closed its plant in Bergen."
    assert entities(text, "4 March", date=FRIDAY) == [None]


def test_a_year_counts_from_the_year_before_it(names):
    text = "Helen Marsh moved to Leeds in 1990. The following year she founded Norvik Inc."
    assert names(text, "The following year") == ["1991"]


def test_a_date_is_no_more_precise_than_its_anchor():
    assert [relative_date(text, "2019", "past") for text in ("yesterday", "Monday", "last year")] == [
        None,
        None,
        "2018",
    ]


@given(st.dates(min_value=datetime.date(100, 1, 1), max_value=datetime.date(2199, 1, 1)), st.sampled_from([4, 7, 10]))
def test_a_dates_name_reads_back_as_its_value(day, precision):
    value = day.isoformat()[:precision]
    assert absolute_date(date_name(value)) == value


@given(st.dates(), st.sampled_from(["Monday", "last Monday", "29 February", "in June", "yesterday", "two days ago"]))
def test_the_past_is_never_after_the_document(day, text):
    assert (relative_date(text, day.isoformat(), "past") or "") <= day.isoformat()


@pytest.fixture
def values(parse):
    def values(text, **fields):
        return {entity.value for entity in parse(text, date="2024-03-15", **fields).entities if entity.value}

    return values


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("the ninth of October 1956", "1956-10-09"),
        ("the twenty-first day of March, 1956", "1956-03-21"),
        ("the Thirty First of May 1956", "1956-05-31"),
        ("the 2nd day of May, 1956", "1956-05-02"),
        ("October ninth, 1956", "1956-10-09"),
        ("October the twenty-second 1956", "1956-10-22"),
        ("the first of March", "2024-03-01"),
    ],
)
def test_a_day_may_be_in_words(values, written, value):
    assert values(f"Owen Garrow was born on {written}.") == {value}


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("ten years ago today", {"2014-03-15"}),
        ("two weeks ago today", {"2024-03-01"}),
        ("a year ago on Monday", {"2023"}),
        ("twelve years ago this month", {"2012"}),
        ("on 6 June, ten years ago", {"2014"}),
        ("on Monday two years ago", {"2022"}),
        ("twenty-five years ago today", set()),
        ("a decade ago yesterday", set()),
        ("half a century ago today", set()),
        ("more than two years ago", set()),
        ("a week ago last Friday", set()),
        ("the day before yesterday", set()),
        ("two days after 4 March 1950", set()),
        ("on the ninth of October nineteen fifty-six", set()),
        ("on Monday, 6 June", set()),
    ],
)
def test_a_date_with_an_offset_is_right_or_absent(values, when, expected):
    assert values(f"Owen Garrow died {when}.") == expected


@pytest.mark.parametrize(
    "text",
    [
        "The squadron moved to France in 1944. It flew every day. Losses were heavy. Owen Garrow was killed on 6 June.",
        "The squadron flew in the 1940s.\n\nLosses were heavy.\n\nOwen Garrow was killed in June.",
        "Owen Garrow was killed on 6 June, during the landings of 1944.",
        "1944\n\nLosses were heavy. Owen Garrow was killed on 6 June.",
        'A letter written in 1921 says: "Owen Garrow died yesterday."',
        "An old letter says: “We are sad. Owen Garrow died on Monday.”",
        "An old letter says: 'We can't come. Owen Garrow died last year.'",
        "A letter of 1921 says that Owen Garrow died yesterday.",
        "Her letter of 1921 reads:\n\nWe are sad.\n\nOwen Garrow died yesterday.",
        "We found this.\n\nLeeds, 4 May 1921\n\nDear Ida,\n\nOwen Garrow died yesterday.",
        "Mara wrote:\n> We are sad to say that Owen\n> Garrow died yesterday.",
        "See below.\n\n-----Original Message-----\nFrom: Mara\n\nOwen Garrow died yesterday.",
        "See below.\n\nFrom: Mara Tolland\nSent: Monday\n\nOwen Garrow died yesterday.",
    ],
)
def test_words_from_another_time_are_not_dated_by_the_document(values, text):
    assert {value[:4] for value in values(text)} <= {"1921", "1944"}


@pytest.mark.parametrize(
    "text",
    [
        "Owen Garrow, who retired ten years ago, died yesterday.",
        "Owen Garrow joined in 1990. He died on Thursday.",
        "Owen Garrow joined in 1990. He retired in January 2024. He died on 14 March.",
        '"We are sad," the firm said. Owen Garrow died yesterday.',
        "On 4 May 2021, Mara wrote:\n> Is he well?\n\nOwen Garrow died yesterday.",
        "From: Mara Tolland\nSent: Friday, 15 March 2024\n\nOwen Garrow died yesterday.",
    ],
)
def test_the_documents_own_words_are(values, text):
    assert "2024-03-14" in values(text)
