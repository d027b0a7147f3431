import subprocess
import sys

import lxml.html
import msgspec

import kbbuilder
from kbbuilder import Explanation, Prediction, Table
from kbbuilder.records.results import Argument
from tests.outputs.samples import HOSTILE, STATUSES, entity, fact, stating


def test_reprs_are_short_and_say_what_is_not_current():
    assert repr(STATUSES["former"].fact) == "Fact('Brisk', 'owned_by', 'Dune', 0.9, former)"
    long = fact("A", "owned_by", "B", evidence=(stating("A", "B", verb="x" * 600),) * 500)
    assert max(len(repr(each)) for each in (long, long.evidence[0], Explanation(long, True, (), (long,) * 9))) < 250
    assert repr(Table([long] * 1000)).endswith("\n … and 975 more]")


def test_a_notebook_shows_escaped_text_with_the_mentions_marked():
    worst = HOSTILE[5]
    found = fact(worst, worst, "Apex", evidence=(stating(worst, "Apex", worst),))
    results = [
        found,
        found.evidence[0],
        Explanation(found, True, (), (found,)),
        Table([found, STATUSES["inferred"].fact]),
    ]
    for result in [*results, entity(worst, aliases=(worst,))]:
        shown = lxml.html.fromstring(result._repr_html_())
        assert {element.tag for element in shown.iter()} <= {"div", "table", "tr", "th", "td", "mark"}
        assert worst in shown.text_content()
    assert [mark.text for mark in lxml.html.fromstring(results[3][:1]._repr_html_()).iter("mark")] == [worst, "Apex"]


def test_a_table_is_a_list_whose_rows_are_flat():
    facts = [each.fact for each in STATUSES.values()]
    assert Table(facts) == facts
    assert msgspec.to_builtins(Table(facts)) == msgspec.to_builtins(facts)
    assert [row["status"] for row in Table(facts).rows()] == list(STATUSES)
    argument = Argument("She", 0, 3, "Ada", "1", "PERSON")
    [row] = Table([Prediction("doc", "spouse", 0.9, argument, argument, "She wed.")]).rows()
    assert (row["head_entity"], row["tail_end"], row["relation"]) == ("Ada", 3, "spouse")


def test_every_public_name_is_there_but_loaded_only_on_use():
    assert [getattr(kbbuilder, name).__name__ for name in kbbuilder.__all__] == kbbuilder.__all__
    code = "import sys; from kbbuilder import KbError; sys.exit('msgspec' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
