"""The post that links a person to what they lead."""

import re

from kbbuilder.config import Relation
from kbbuilder.english.statement import Statement
from kbbuilder.records import Arc
from kbbuilder.records.scores import RelationScore

_DOERS = {"chair": "chair", "head": "head", "lead": "leader", "run": "head"}


def title_in(arc: Arc, relation: Relation, score: RelationScore | None) -> str | None:
    """The starter's `score` points to it. For a relation or a wording that it has none for, the tree is searched."""
    words = arc.sentence.words
    read = (" ".join(words[first:stop]) for name, first, stop in (score.qualifiers if score else ()) if name == "title")
    title = next(read, None) or _post_on_path(Statement(arc), relation)
    return title and " ".join(word if word.isupper() else word.lower() for word in title.replace(" - ", "-").split())


def _post_on_path(statement: Statement, relation: Relation) -> str | None:
    """Of several posts, as in "founder and chair", the nearest to the organisation that the patterns name."""
    named = set(re.findall(r"\w+", " ".join(relation.patterns).lower()))
    roots = [role.root for role in statement.roles()]
    roots += [child for root in roots for child in statement.children(root, "conj")]
    roles = {mention.root: mention.text for mention in statement.sentence.mentions if mention.kind == "role"}
    posts = [(roles[root], root) for root in roots if root in roles]
    inner = statement.path[1:-1]
    if not posts:
        nouns = [token for token in inner if statement.tags[token].startswith("NN")]
        posts = [(statement.sentence.words[noun], noun) for noun in nouns if statement.lemmas[noun] in named]
    if not posts:
        return next((_DOERS[statement.lemmas[token]] for token in inner if statement.lemmas[token] in _DOERS), None)
    led = min(statement.arguments, key=lambda mention: mention.type == "PERSON").root
    text, _ = max(
        posts, key=lambda post: (statement.lemmas[post[1]] in named, post[1] in statement.path, -abs(post[1] - led))
    )
    return text
