"""What leads into a list decides whether its items are facts."""

import pytest

ITEMS = ("Norland Freight owns Halvex Systems.", "Mara Tolland works for Tessel Labs.")
OWNS, WORKS = "Halvex Systems | owned_by | Norland Freight", "Mara Tolland | works_for | Tessel Labs"
LAYOUTS = [
    "{}\n\n- {}\n- {}",
    "{}\n\n- {}\n\n- {}",
    "{}\n* {}\n* {}",
    "{}\n1. {}\n2. {}",
    "{}\n\n 9. {}\n10. {}",
    "{}\n(a) {}\n(b) {}",
    "{}\n\na. {}\nb. {}",
    "{}\n• {}\n• {}",
    "{}\n{}\n{}",
    "{}\n\n    {}\n\n    {}",
    "{}\n\n> {}\n\n> {}",
    "> {}\n>\n> - {}\n> - {}",
    "{}\n\n- In the north\n  - {}\n- In the south\n  - {}",
    "{}\n\n1. In the north\n- {}\n2. In the south\n- {}",
    "Notes\n\n- {}\n  - {}\n  - {}",
    "{}\n\n- {}\n\n  {}",
    "{} {} {}",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_denial_reaches_the_items_of_any_list_and_no_further(default_facts, layout):
    def facts(lead_in):
        return set(default_facts(layout.format(lead_in, *ITEMS) + "\n\nJane Roe lives in Oslo."))

    assert facts("The following claims are false:") == {"Jane Roe | lives_in | Oslo"}
    assert facts("The following is known:") == {"Jane Roe | lives_in | Oslo", OWNS, WORKS}


@pytest.mark.xfail(reason="the starter takes “claims” for doubt", strict=True)
def test_claims_that_are_called_true_are_facts(default_facts):
    assert set(default_facts(" ".join(["The following claims are true:", *ITEMS]))) == {OWNS, WORKS}


@pytest.mark.parametrize(
    "lead_in",
    [
        "It is not true that:",
        "It is not the case that",
        "None of these statements is correct.",
        "The board denied the following:",
        "The statements below are wrong. We heard them last week.",
        "We found no evidence that:",
        "Things that never happened:",
        "Common Myths",
        "# False claims",
        "If the deal closes:",
        "If the regulator confirms the deal, the following holds:",
        "The licence ends if:",
        "Should the merger go ahead:",
        "Suppose that:",
        "Under the proposal:",
        "Our plan for next year:",
        "Planned Changes",
        "Next year the group will look like this:",
        "Analysts speculate that:",
        "Unconfirmed reports:",
        "The lawsuit alleges that:",
        "We could not verify the following:",
        "Which of these is true?",
    ],
)
def test_a_denial_a_condition_or_a_plan_leaves_no_fact(default_facts, lead_in):
    assert not set(default_facts("{}\n\n- {}\n- {}".format(lead_in, *ITEMS)))


@pytest.mark.parametrize(
    "lead_in",
    [
        "Key Facts",
        "Here is what we know:",
        "The following facts are not disputed:",
        "The firm, which did not comment, listed these facts:",
        "Although the board denied a crisis, the filing shows that:",
        "The changes include, but are not limited to:",
        "You may not know that:",
        "Below you will find the details:",
        "The company provided the following details:",
        "In no particular order:",
        "The board did not comment.",
        "Norland will not raise its prices",
        "A note from Future Publishing:",
    ],
)
def test_other_words_before_a_list_take_nothing_from_it(default_facts, lead_in):
    assert set(default_facts("{}\n\n- {}\n- {}".format(lead_in, *ITEMS))) == {OWNS, WORKS}


def test_a_lead_in_governs_only_its_own_items(default_facts):
    assert set(default_facts("- These are false:\n  - {}\n- {}".format(*ITEMS))) == {WORKS}
    assert set(default_facts("False:\n- {}\n\nTrue:\n- {}".format(*ITEMS))) == {WORKS}
    assert set(default_facts("False:\n- {}\nTrue:\n- {}".format(*ITEMS))) == {WORKS}
    assert set(default_facts(f"Mara Tolland, who works for Tessel Labs, denies the following: {ITEMS[0]}")) == {WORKS}


@pytest.mark.parametrize("lead_in", ["These people did not attend:", "The speakers will be:"])
def test_who_is_listed_keeps_their_post(default_facts, lead_in):
    text = f"{lead_in}\n\n- Mara Tolland, the CEO of Tessel Labs"
    assert "Tessel Labs | has_ceo | Mara Tolland" in set(default_facts(text))
