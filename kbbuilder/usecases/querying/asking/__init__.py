"""Answers a question with facts and passages. It loads no model, and reads a bounded part of the graph."""

import logging

from kbbuilder.config import Config
from kbbuilder.english.questions import words_in
from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, Transaction
from kbbuilder.graph.search import MAX_WORDS
from kbbuilder.records.answers import Answer
from kbbuilder.usecases.querying.asking.fact_search import FactSearch
from kbbuilder.usecases.querying.asking.names import Name, Question
from kbbuilder.usecases.querying.asking.passage_search import PassageSearch
from kbbuilder.usecases.querying.asking.wordings import wordings_for

log = logging.getLogger(__name__)

MAX_CHARS = 2000


def ask(database: Database, config: Config, text: str, limit: int) -> Answer:
    if len(text) > MAX_CHARS or not 1 <= len(words_in(text)) <= MAX_WORDS:
        raise UsageError(f"a question has from 1 to {MAX_WORDS} words, and at most {MAX_CHARS:,} characters")
    if limit < 1:
        raise UsageError(f"the limit is {limit}, but must be 1 or more")
    wordings = wordings_for(tuple(config.relations.items()))
    question = Question(text.replace("{", "(").replace("}", ")"), wordings.knows)

    def read(tx: Transaction) -> tuple[Answer, list[Name]]:
        names = question.names(tx)
        found = FactSearch(tx, config.relations, wordings, question).run(names)
        return Answer(tuple(found.facts), tuple(PassageSearch(tx, question, names, limit).run(found))), names

    answer, names = database.read(read)
    if not answer.facts and (unknown := [question.written(name[:2]) for name in names if not name.entities]):
        log.info("No entity is called %s", " or ".join(map(repr, unknown)))
    return answer
