"""The graph as a language model needs to know it to write Cypher: entities and facts, and none of the bookkeeping."""

import json

from kbbuilder.config import Config, relationship_type
from kbbuilder.graph import Database, exports
from kbbuilder.records.exports import Shape

SAMPLE = 1000
_MAX_NAME_CHARS = 60
_PROPERTIES = """\
Every node is (:Entity), with these properties:
  name: STRING
  type: STRING, one of those in the list of relationships
  aliases: LIST<STRING>, its other names. Find an entity with: WHERE e.name = 'X' OR 'X' IN e.aliases
  value: STRING, only for the type DATE, as in '2019', '2019-05' or '2019-05-31'
  documents: INTEGER, how many documents mention it

Every relationship is a fact, with these properties. One that is not known is null.
  confidence: FLOAT, from 0 to 1
  support: INTEGER, how many sentences state it
  sentence, document: STRING, the sentence that states it best and its source. Return both, to cite them.
  former: BOOLEAN, true if it no longer holds
  conflict: BOOLEAN, true if another fact contradicts it
  inferred: BOOLEAN, true if no sentence states it. It then follows from the sentences in path: LIST<STRING>.
  valid_from, valid_to: STRING, when it began and ended, written like a DATE's value
  title: STRING, a person's post
  amount: NUMBER and currency: STRING, such as 'USD', the sum that was paid
  share: FLOAT, the part that is held, from 0 to 1

The database has other relationships too. Name the type or, for facts of any type, add: WHERE r.support IS NOT NULL

The relationships, each with the types of entity that it usually joins and an example:"""


def describe_schema(database: Database, config: Config) -> str:
    lines = [_line(name, shape, config) for name, shape in database.read(exports.shapes, SAMPLE).items()]
    return "\n".join([_PROPERTIES, *(lines or ["  There are none yet."])])


def _line(name: str, shape: Shape, config: Config) -> str:
    heads, tails = ("|".join(sorted(types)) for types in (shape.heads, shape.tails))
    head, tail = (json.dumps(each[:_MAX_NAME_CHARS], ensure_ascii=False) for each in (shape.head, shape.tail))
    is_symmetric = name in config.relations and config.relations[name].symmetric
    arrow, remark = ("-", ". Match it with no direction.") if is_symmetric else ("->", "")
    return (
        f"  (:Entity)-[:{relationship_type(name)}]{arrow}(:Entity)  {heads} to {tails}, as in {head} to {tail}{remark}"
    )
