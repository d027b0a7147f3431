"""What the root node remembers of the folder that builds the graph."""

from kbbuilder.graph.transaction import ROOT, Transaction


def is_configured(tx: Transaction) -> bool:
    """Whether the graph was labelled with settings or models other than the defaults."""
    return bool(tx.run("schema/root", root=ROOT)[0]["configured"])


def set_configured(tx: Transaction, configured: bool) -> None:
    tx.run("schema/set_configured", root=ROOT, configured=configured)


def has_data(tx: Transaction) -> bool:
    """Whether the database holds anything, ours or the user's, but the root and run history."""
    return bool(tx.run("schema/has_data")[0]["found"])
