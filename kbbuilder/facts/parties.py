"""Joining or leaving a party is worded as joining or leaving a firm is, but it makes a member and no employee."""

from kbbuilder.facts.statement import Statement
from kbbuilder.records import Label

MEMBERSHIP, EMPLOYMENT = "member_of_party", "works_for"
MIN_MEMBERSHIP = 0.7


def without_party_as_employer(statement: Statement, labels: list[Label]) -> list[Label]:
    """A post in the party, such as spokesman, keeps both."""
    is_member = any(label.relation == MEMBERSHIP and label.confidence >= MIN_MEMBERSHIP for label in labels)
    return (
        [label for label in labels if label.relation != EMPLOYMENT] if is_member and not statement.roles() else labels
    )
