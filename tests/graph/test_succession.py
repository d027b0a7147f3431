"""What follows from a fact's sentences, and from its rivals', about when it held."""

from itertools import count

import pytest

from kbbuilder.graph.history import history_of, main_post, telling
from kbbuilder.graph.succession import Ending, Holder, overlap, standing

_NUMBERS = count()


def said(date=None, start=None, end=None, former=False, **more):
    own = {"date": date, "valid_from": start, "valid_to": end, "former": former, **more}
    number = str(next(_NUMBERS))
    return {"kb_id": number, "claim": number} | {key: value for key, value in own.items() if value is not None}


def seen(*dates, **more):
    return [said(date, **more) for date in dates]


def holder(rows, name="own", confidence=0.9):
    told = telling(rows)
    return Holder(name, history_of(told, main_post(told)), len(rows), confidence)


def words(found):
    return " | ".join([*map(str, found.periods), "former" if found.former else "current"]).lstrip(" |")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (seen("2006-05-01", "2012"), "current"),
        ([said(start="2015"), said(start="2015-03")], "from 2015-03 | current"),
        ([said(start="2016"), said(start="2015"), said(start="2015")], "from 2015 | current"),
        ([said(start="2010"), *seen("2004", "2005", "2011")], "current"),
        ([said(start="2001"), said(end="2005", former=True)], "from 2001 until 2005 | former"),
        ([said("2020", "2001", "2005", True), said("2020", "2010")], "from 2001 until 2005 | from 2010 | current"),
        ([said("2003"), said("2005", former=True), said(start="2009")], "ended by 2005 | from 2009 | current"),
        ([said("2010"), said("2013", former=True), said("2018")], "ended by 2013 | began after 2013 | current"),
        ([said("2020", end="2030")], "until 2030 | current"),
        ([said("2020", end="2010")], "until 2010 | former"),
        ([said(former=True), said("2020")], "former"),
        ([*seen("2009", "2010", former=True), said("2012")], "ended by 2009 | former"),
        ([said("2007", former=True), *seen("2006", "2008", "2009", "2010")], "current"),
        ([said(end="2011-08-24", former=True), said("2011-08-26")], "until 2011-08-24 | former"),
        ([said("2009", former=True, post="mayor"), *seen("2008", "2012", post="chair")], "current"),
        ([said("2014", former=True, post="head"), *seen("2008", "2012", post="chair")], "ended by 2014 | former"),
        ([said("last spring"), said("2015-13", former=True)], "former"),
    ],
)
def test_a_facts_own_periods(rows, expected):
    assert words(standing(holder(rows))) == expected


WELL_KNOWN = seen("2006", "2007", "2008")


@pytest.mark.parametrize(
    ("first", "second", "expected", "conflict"),
    [
        (seen("2006"), seen("2012"), ("ended by 2012 | former", "began after 2006 | current"), False),
        (seen("2006-05-01"), seen("2006"), ("current", "current"), True),
        ([said()], seen("2012"), ("current", "current"), True),
        (
            [said("2024", "2015")],
            [said("2022", "2022")],
            ("from 2015; ended by 2022 | former", "from 2022 | current"),
            False,
        ),
        (
            [said("2024", "2015", ongoing=True)],
            [said(start="2022")],
            ("from 2015 | current", "from 2022 | current"),
            True,
        ),
        (WELL_KNOWN, seen("2009"), ("current", "current"), True),
        (WELL_KNOWN, seen("2009", "2010"), ("ended by 2009 | former", "began after 2008 | current"), False),
        (WELL_KNOWN, [said(start="2008-06")], ("ended by 2008-06 | former", "from 2008-06 | current"), False),
        (WELL_KNOWN, seen("2006-06"), ("current", "ended by 2007 | former"), False),
        (
            [said(start="2000"), said(start="2010")],
            [said(start="2005")],
            ("from 2000; ended by 2005 | from 2010 | current", "from 2005; ended by 2010 | former"),
            False,
        ),
        (
            [said(None, "2010", "2018", True)],
            [said(None, "2015", "2020", True)],
            ("from 2010 until 2018 | former", "from 2015 until 2020 | former"),
            True,
        ),
        (
            [said(None, "2010", "2015", True)],
            [said(start="2015")],
            ("from 2010 until 2015 | former", "from 2015 | current"),
            False,
        ),
    ],
)
def test_one_holder_at_a_time(first, second, expected, conflict):
    one, other = holder(first, "one"), holder(second, "other")
    found = standing(one, [other]), standing(other, [one])
    assert tuple(map(words, found)) == expected
    assert overlap(*found) == overlap(*found[::-1]) == conflict


def test_one_unsure_sentence_does_not_unseat_a_well_known_holder():
    assert not standing(holder(WELL_KNOWN), [holder([said(start="2009")], "other", 0.72)]).former


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (seen("2001", "2006"), "ended by 2005 | former"),
        ([said(start="2008")], "from 2008 | current"),
        (WELL_KNOWN, "current"),
        ([said(end="1999", former=True)], "until 1999 | former"),
    ],
)
def test_a_death_ends_a_post(rows, expected):
    assert words(standing(holder(rows), (), [Ending("death", "2005", 1)])) == expected
