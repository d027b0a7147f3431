"""Whether a sentence says that a relation has ended."""

import re

from kbbuilder.config import Relation
from kbbuilder.facts.mood import Mood, clause_mood
from kbbuilder.facts.statement import DISMISSALS, Statement

_FORMER = {"former", "ex", "then", "previous", "retired", "onetime", "erstwhile", "ousted", "deposed", "past"}
_FORMER |= {"late", "sacked", "fired"}
_FORMERLY = {"formerly", "previously", "once", "originally", "initially", "briefly", "longer"}
_ENDINGS = {"leave", "divorce", "widow", "widower", "expel"}
_MOVES = {"move", "relocate", "emigrate", "join", "defect", "switch", "transfer", "hire", "recruit"}
_STATES = {"be", "serve", "work", "own", "live", "reside", "lead", "head", "chair", "run", "teach", "play", "spend"}
_PASSIVE_STATES = {"own", "base", "headquarter", "employ", "lead", "head", "run"}
_TERM = re.compile(r" ?\(\d{4} ?[-–—] ?\d{2,4}\)")
_MODIFIER_REACH = 6


def has_ended(statement: Statement, relation: Relation) -> bool:
    if relation.permanent:
        return False
    # A former Republican senator has left the Senate and not the party.
    about_post = relation.keep_title or all(mention.type != "NORP" for mention in statement.arguments)
    roles = statement.roles() if about_post else []
    if any(_is_current(statement, role.root) for role in roles):
        return False
    if any(_is_former(statement, role.first) for role in roles):
        return True
    if roles and _has_a_closed_term(statement):
        return True
    if roles and statement.deps[statement.top] in ("nsubj", "nsubjpass", "dobj"):
        verb = statement.heads[statement.top]
        dismisses = statement.lemmas[verb] in DISMISSALS
        leaves = dismisses != (statement.deps[statement.top] == "nsubj") and statement.is_departure(verb)
        if leaves and clause_mood(statement, verb) is Mood.STATED:
            return True
    if (
        statement.deps[statement.top].startswith("nsubj")
        and statement.lemmas[statement.heads[statement.top]] == "divorce"
    ):
        return all(statement.deps[token] == "conj" for token in statement.path if token != statement.top)
    return any(_marks_an_end(statement, token) for token in statement.core if about_post and statement.is_common(token))


def _has_a_closed_term(statement: Statement) -> bool:
    """As in "president of the Royal Society (1990-1995)"."""
    last = max(statement.arguments, key=lambda mention: mention.end)
    return last.type != "PERSON" and bool(_TERM.match(statement.sentence.text, last.end - statement.sentence.start))


def _is_current(statement: Statement, post: int) -> bool:
    """As in "the former CFO and current CEO of Acme", where the parser may give Acme to either post."""
    posts = [post, *statement.children(post, "conj")]
    return any("current" in statement.words_under(each, "amod") for each in posts) and posts[-1] < max(statement.path)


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


def _goes_on_to_leave(statement: Statement, verb: int) -> bool:
    """As in "became CEO of Acme in 2001 and resigned in 2009"."""
    for later in statement.children(verb, "conj"):
        elsewhere = statement.children(later, "nsubj", "nsubjpass", "dobj") or later in statement.path
        names_a_post = statement.words_under(later, "prep") & {"as", "from"}
        if statement.is_departure(later) and not (elsewhere or names_a_post):
            return clause_mood(statement, later) is Mood.STATED
    return False


def _is_given_up(statement: Statement, verb: int) -> bool:
    """Used to own, stopped supplying, moved from."""
    governor = statement.heads[verb]
    if statement.deps[verb] == "xcomp":
        habit = statement.word_at(governor) == "used" and statement.word_at(governor + 1) == "to"
        if habit and not statement.children(governor, "auxpass") and statement.children(governor, "nsubj"):
            return True
        if statement.lemmas[governor] in ("stop", "cease"):
            return True
    origins = [each for each in statement.children(verb, "prep") if statement.lemmas[each] == "from"]
    ends = {mention.root for mention in statement.arguments}
    return statement.lemmas[verb] in _MOVES and any(ends.intersection(statement.children(each)) for each in origins)


def _marks_an_end(statement: Statement, token: int) -> bool:
    lemma = statement.lemmas[token]
    adverbs = {statement.word_at(each) for each in statement.children(token, "advmod", "neg")}
    if adverbs & _FORMERLY or _has_end_date(statement, token):
        return True
    if not statement.is_verb(token):
        return lemma in ("widow", "widower") or (statement.tags[token][:2] == "NN" and _is_former(statement, token))
    if _is_given_up(statement, token) or _goes_on_to_leave(statement, token):
        return True
    if lemma in _ENDINGS or statement.is_departure(token):
        for_another = any(child in statement.path for child in statement.children(token, "xcomp"))
        return not for_another and clause_mood(statement, token) is Mood.STATED
    if lemma in ("succeed", "replace"):
        return any(child in statement.path for child in statement.children(token, "dobj", "nsubjpass"))
    if statement.deps[token] == "ccomp" or "since" in statement.words_under(token, "prep"):
        return False
    if any(mention.kind == "role" for mention in statement.arguments):
        return False  # Whoever "was a painter" is a painter for good.
    if any(statement.tags[each] == "VBD" for each in statement.children(token, "auxpass")):
        return lemma in _PASSIVE_STATES
    complements = statement.children(token, "attr", "prep", "dobj", "acomp")
    past = "VBD" in (statement.tags[each] for each in (token, *statement.children(token, "aux")))
    return past and lemma in _STATES and not set(complements).isdisjoint(statement.path)


def _has_end_date(statement: Statement, token: int) -> bool:
    if statement.children(token, "neg"):
        return False
    beside = statement.children(statement.heads[token], "prep") if statement.deps[token] == "appos" else []
    for preposition in statement.children(token, "prep", "advcl") + [each for each in beside if each > token]:
        word, following = statement.lemmas[preposition], statement.lemmas[preposition + 1 : preposition + 9]
        if word in ("until", "till") or "until" in statement.words_under(preposition, "mark"):
            return True
        years = sum(len(re.findall(r"\b\d{4}\b", each)) for each in following)
        if word in ("from", "between") and years >= 2:
            return True
    return False
