"""How a document puts a relation between an arc's mentions.

The starter says. It is not shown a list whole, so the words that lead into one can add doubt.
"""

from kbbuilder.config import Relation
from kbbuilder.english.lead_ins import Mood, mood_in_list
from kbbuilder.english.statement import Statement
from kbbuilder.records import Arc
from kbbuilder.records.parses import ENGLISH
from kbbuilder.records.scores import HYPOTHETICAL, STATED, RelationScore, Status
from kbbuilder.records.statements import status_of


def status_in_document(arc: Arc, score: RelationScore | None = None) -> Status | None:
    """`score` is the starter's for the relation, if it knows it. None in a language whose denials we cannot see."""
    if arc.sentence.language != ENGLISH:
        return None
    own = score.statuses.likeliest if score else status_of(arc)
    mood = mood_in_list(Statement(arc)) if arc.sentence.lead_ins else Mood.STATED
    if mood is Mood.DENIED:
        return "denied"
    return "supposed" if mood is Mood.HYPOTHETICAL and own in STATED else own


def counts(status: Status | None, relation: Relation) -> bool:
    return status in STATED or (status in HYPOTHETICAL and relation.hypothetical)
