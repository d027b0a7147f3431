"""From votes to labels: one confidence for each relation, and what the sentence says of its truth and time."""

from kbbuilder.facts.labeller import Labeller

__all__ = ["Labeller"]
