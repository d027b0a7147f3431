"""Answers a question with the facts about the entities that it names, and the documents that hold its words."""

import re

from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, Transaction, facts, search
from kbbuilder.records.answers import Answer, Passage
from kbbuilder.usecases.querying.entity_lookup import lookup

MAX_FACTS = 10
MAX_PASSAGE_CHARS = 1200


def ask(database: Database, question: str, limit: int) -> Answer:
    if not question.strip() or len(question.split()) > search.MAX_WORDS or limit < 1:
        raise UsageError(f"ask takes a question of 1 to {search.MAX_WORDS} words, and a limit of 1 or more")
    return database.read(_answer, question, limit)


def _answer(tx: Transaction, question: str, limit: int) -> Answer:
    named = {name: own[0] for name, own in lookup(tx, re.findall(r"[A-Z]\w*(?: [A-Z]\w*)*", question)).items() if own}
    ids = facts.rank(tx, facts.Filter(entities=[each.kb_id for each in named.values()]), MAX_FACTS)
    reached = {kb_id: each.name for name, each in named.items() for kb_id in search.documents(tx, name, limit)}
    passages = (
        Passage(each.id, text := each.text[:MAX_PASSAGE_CHARS], 0, len(text), (reached[each.kb_id],), each.title)
        for each in search.texts(tx, list(reached)[:limit])
    )
    return Answer(tuple(facts.read(tx, ids, 3)), tuple(passages))
