"""The post that links a person to what they lead."""

import re

from kbbuilder.config import Relation
from kbbuilder.facts.statement import Statement

LEADERSHIP = "leads"

_DOERS = {"chair": "chair", "head": "head", "lead": "leader", "run": "head"}
_CHIEF_EXECUTIVE = re.compile(r"\bceo\b|chief executive", re.IGNORECASE)


def title_in(statement: Statement, relation: Relation) -> str | None:
    """Of several posts, as in "founder and chair", the nearest to the organisation that the patterns name."""
    named = set(re.findall(r"\w+", " ".join(relation.patterns).lower()))
    roots = [role.root for role in statement.roles()]
    roots += [child for root in roots for child in statement.children(root, "conj")]
    roots += [token for token in statement.path if token not in statement.core]
    roles = {mention.root: mention.text for mention in statement.sentence.mentions if mention.kind == "role"}
    posts = [(roles[root], root) for root in roots if root in roles]
    inner = statement.core[1:-1]
    if not posts:
        nouns = [token for token in inner if statement.tags[token].startswith("NN")]
        posts = [(statement.sentence.words[noun], noun) for noun in nouns if statement.lemmas[noun] in named]
    if not posts:
        return next((_DOERS[statement.lemmas[token]] for token in inner if statement.lemmas[token] in _DOERS), None)
    led = min(statement.arguments, key=lambda mention: mention.type == "PERSON").root
    text, _ = max(
        posts, key=lambda post: (statement.lemmas[post[1]] in named, post[1] in statement.core, -abs(post[1] - led))
    )
    return " ".join(word if word.isupper() else word.lower() for word in text.split())


def is_chief_executive(statement: Statement) -> bool:
    """As in "Acme, led by chief executive Jane Roe", which is `has_ceo`."""
    if not any(statement.is_verb(token) and statement.lemmas[token] in _DOERS for token in statement.core):
        return False
    names = {mention.first for mention in statement.arguments}
    titles = [each.text for each in statement.sentence.mentions if each.kind == "role" and each.stop in names]
    posts = [
        post
        for verb in statement.core
        for each in statement.children(verb, "prep")
        for post in statement.children(each)
    ]
    titles += [each.text for each in statement.sentence.mentions if each.kind == "role" and each.root in posts]
    return any(map(_CHIEF_EXECUTIVE.search, titles))
