import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.text.linking.dates import absolute_date, date_name, relative_date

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
