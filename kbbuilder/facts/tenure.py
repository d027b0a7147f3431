"""Whether a sentence says that a relation has ended, and which post it names."""

import re

from kbbuilder.config import Relation
from kbbuilder.facts.mood import Mood, clause_mood
from kbbuilder.facts.statement import Statement

_FORMER = {"former", "ex", "then", "previous", "retired", "onetime", "erstwhile", "ousted", "deposed", "past"}
_FORMERLY = {"formerly", "previously", "once", "originally", "initially", "briefly", "longer"}
_DISMISSALS = {"oust", "fire", "sack", "dismiss", "depose"}
_DEPARTURES = _DISMISSALS | {"resign", "retire", "quit"}
_ENDINGS = _DEPARTURES | {"leave", "divorce", "widow", "widower", "expel"}
_STATES = {"be", "serve", "work", "own", "live", "reside", "lead", "head", "chair", "run", "teach", "play"}
_PASSIVE_STATES = {"own", "base", "headquarter", "employ", "lead", "head", "run"}
_MODIFIER_REACH = 6


def has_ended(statement: Statement, relation: Relation) -> bool:
    if relation.permanent:
        return False
    # A former Republican senator has left the Senate and not the party.
    about_post = relation.keep_title or all(mention.type != "NORP" for mention in statement.arguments)
    roles = statement.roles() if about_post else []
    if any(_is_former(statement, role.first) for role in roles):
        return True
    if roles and statement.deps[statement.top] in ("nsubj", "nsubjpass", "dobj"):
        verb = statement.heads[statement.top]
        dismisses = statement.lemmas[verb] in _DISMISSALS
        leaves = dismisses != (statement.deps[statement.top] == "nsubj") and _is_departure(statement, verb)
        if leaves and clause_mood(statement, verb) is Mood.STATED:
            return True
    return any(_marks_an_end(statement, token) for token in statement.core if about_post and statement.is_common(token))


def _is_former(statement: Statement, noun: int) -> bool:
    """Reads back over the noun's modifiers, as in "former Acme chief"."""
    posts = {mention.root for mention in statement.sentence.mentions if mention.kind == "role"}
    for token in range(noun, max(noun - _MODIFIER_REACH, 0) - 1, -1):
        word = statement.word_at(token)
        if word in _FORMER and statement.is_common(token):
            return word != "then" or statement.word_at(token + 1) == "-" or statement.word_at(token - 1) == "the"
        if word.startswith("ex-") or word in ("current", "present", "now"):
            return word.startswith("ex-")
        joins = word == "-" or (word == "and" and token - 1 in posts)
        if token < noun and not joins and not statement.tags[token].startswith(("NN", "JJ", "VBG")):
            break
    return False


def _is_departure(statement: Statement, verb: int) -> bool:
    lemma = statement.lemmas[verb]
    stepped_down = lemma in ("step", "stand") and bool(statement.words_under(verb) & {"down", "aside"})
    return stepped_down or lemma in _DEPARTURES


def _marks_an_end(statement: Statement, token: int) -> bool:
    lemma = statement.lemmas[token]
    adverbs = {statement.word_at(each) for each in statement.children(token, "advmod", "neg")}
    if adverbs & _FORMERLY or _has_end_date(statement, token):
        return True
    if not statement.is_verb(token):
        return lemma in ("widow", "widower") or (statement.tags[token][:2] == "NN" and _is_former(statement, token))
    if lemma in _ENDINGS or _is_departure(statement, token):
        return not any(child in statement.path for child in statement.children(token, "xcomp"))
    if lemma in ("succeed", "replace"):
        return any(child in statement.path for child in statement.children(token, "dobj", "nsubjpass"))
    if statement.deps[token] == "ccomp" or "since" in statement.words_under(token, "prep"):
        return False
    if any(mention.kind == "role" for mention in statement.arguments):
        return False  # Whoever "was a painter" is a painter for good.
    if any(statement.tags[each] == "VBD" for each in statement.children(token, "auxpass")):
        return lemma in _PASSIVE_STATES
    complements = statement.children(token, "attr", "prep", "dobj", "acomp")
    return statement.tags[token] == "VBD" and lemma in _STATES and not set(complements).isdisjoint(statement.path)


def _has_end_date(statement: Statement, token: int) -> bool:
    if statement.children(token, "neg"):
        return False
    for preposition in statement.children(token, "prep", "advcl"):
        word, following = statement.lemmas[preposition], statement.lemmas[preposition + 1 : preposition + 9]
        if word in ("until", "till") or "until" in statement.words_under(preposition, "mark"):
            return True
        years = sum(len(re.findall(r"\b\d{4}\b", each)) for each in following)
        if word in ("from", "between") and years >= 2:
            return True
    return False


def title_in(statement: Statement, relation: Relation) -> str | None:
    """Of several posts, as in "founder and chair", the one that the relation's patterns name."""
    named = set(re.findall(r"\w+", " ".join(relation.patterns).lower()))
    roots = [role.root for role in statement.roles()]
    roots += [child for root in roots for child in statement.children(root, "conj")]
    roots += [token for token in statement.path if token not in statement.core]
    roles = {mention.root: mention.text for mention in statement.sentence.mentions if mention.kind == "role"}
    posts = [(roles[root], root) for root in roots if root in roles]
    if not posts:
        nouns = [token for token in statement.core[1:-1] if statement.tags[token].startswith("NN")]
        posts = [(statement.sentence.words[noun], noun) for noun in nouns if statement.lemmas[noun] in named]
    if not posts:
        return None
    text, _ = max(posts, key=lambda post: statement.lemmas[post[1]] in named)
    return " ".join(word if word.isupper() else word.lower() for word in text.split())
