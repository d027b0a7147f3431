"""Whether a sentence asserts what links two mentions, or only denies, plans, supposes, rumours or asks it.

Only the words with the link in their scope count: "Acme, which bought Beta, did not comment" asserts the purchase.
"""

from enum import IntEnum

from kbbuilder.english.statement import Statement
from kbbuilder.records.wording import word_set


class Mood(IntEnum):
    STATED = 0
    HYPOTHETICAL = 1
    DENIED = 2


_DENYING = word_set(
    "deny dispute refute reject dismiss disprove debunk denial false untrue wrong myth hoax lie refuse decline fail"
    " rule abandon cancel scrap drop withdraw block prevent bar veto"
)
_DOUBTING = word_set(
    "claim allege believe think suspect rumor rumour speculate suggest hope wish expect predict doubt ask wonder"
    " assume imagine suppose fear demand propose recommend urge request pretend accuse consider explore mull weigh"
    " discuss contemplate avoid plan possible likely unlikely unclear probable interested interest close talk"
    " allegation speculation gossip possibility chance idea theory suggestion belief prospect intention dream process"
)
_UNCONFIRMED_SOURCES = word_set("rumor rumour gossip speculation legend source")
_FACTIVE = word_set("know realize realise deny mention disclose reveal tell notice forget regret surprise secret")
_IMPLICATIVE = word_set(
    "go manage begin start continue help come happen force choose decide return leave use serve appoint elect hire"
    " name live move resign retire quit proceed able first last second youngest pay spend team partner merge combine"
    " join bear grow know prove opt inspire lead recruit select promote cease"
)
_HEDGES = word_set(
    "reportedly allegedly supposedly purportedly apparently possibly probably perhaps maybe presumably reputedly"
    " potentially almost nearly likely hopefully"
)
_FAILURES = word_set("unsuccessfully falsely wrongly mistakenly incorrectly erroneously")
_UNREALISED = word_set(
    "proposed planned pending potential possible prospective alleged rumored rumoured purported supposed attempted"
    " failed aborted abortive would aspiring presumptive incoming next upcoming expected likely suspected fake"
)
_ATTEMPTS = word_set("bid offer plan proposal talk negotiation attempt campaign race")
_CONTENDERS = word_set("candidate nominee contender favourite favorite run stand nominate tip vie")
_DEALS = word_set("acquisition purchase takeover buyout merger sale marriage appointment")
_UNDECIDED = word_set("announce approve review investigate oppose await challenge examine probe clear call seek")
_OUTSTANDING = word_set("subject conditional pending due possible likely unlikely uncertain imminent")
_TAKING_TIME = word_set("buy acquire purchase sell take marry join")
_CONDITIONS = word_set("if whether unless provided assuming")
_HINDSIGHT = word_set("later eventually subsequently ultimately then soon")
_MAX_DEPTH = 12


def mood_in_sentence(statement: Statement) -> Mood:
    moods = [Mood.HYPOTHETICAL if _is_plain_question(statement) else Mood.STATED]
    for token in statement.core:
        if statement.is_departure(token) and not _leaves_for_another(statement, token):
            continue  # Whoever will resign from a post, or will not, holds it.
        if _is_negated(statement, token):
            return Mood.DENIED
        if statement.is_verb(token) and statement.is_common(token):
            moods.append(clause_mood(statement, token))
        elif statement.tags[token].startswith("NN"):
            moods.append(_noun(statement, token))
        if _is_contest(statement, token):
            moods.append(Mood.HYPOTHETICAL)
    return max(moods)


def _is_plain_question(statement: Statement) -> bool:
    """With no comma it takes nothing for granted, however the parser read it."""
    words = statement.sentence.words
    return statement.tags[0].startswith(("VB", "MD")) and "?" in words[-2:] and "," not in words


def _leaves_for_another(statement: Statement, verb: int) -> bool:
    return any(child in statement.path for child in statement.children(verb, "xcomp"))


def _is_negated(statement: Statement, token: int) -> bool:
    for child in statement.children(token):
        dep, lemma = statement.deps[child], statement.lemmas[child]
        if dep == "nsubj" and lemma in ("nobody", "nothing"):
            return True
        if dep == "neg" or (lemma in ("neither", "no") and dep in ("preconj", "det", "advmod")):
            emphatic = statement.word_at(child + 1) in ("only", "just", "merely", "longer", "least", "long")
            contrasted = statement.word_at(child - 1) == "," and child > token
            if not (emphatic or contrasted or "until" in statement.words_under(token, "prep")):
                return True
    if statement.deps[token] == "conj" and statement.word_at(token - 1) in ("nor", "not"):
        return True
    return not _FAILURES.isdisjoint(statement.words_under(token, "advmod"))


def _is_contest(statement: Statement, token: int) -> bool:
    """A bid for a company, or a candidate for a post: but a candidate for a party belongs to it."""
    lemma = statement.lemmas[token]
    if lemma not in _ATTEMPTS and lemma not in _CONTENDERS:
        return False
    for preposition in statement.children(token, "prep"):
        if statement.lemmas[preposition] in ("for", "as", "with") and preposition in statement.path:
            is_post = any(map(statement.is_common, statement.children(preposition, "pobj")))
            return is_post or lemma in _ATTEMPTS
    return False


def _noun(statement: Statement, noun: int) -> Mood:
    if not statement.is_common(noun):
        return Mood.STATED
    modifiers = {statement.word_at(child) for child in statement.children(noun, "amod", "compound", "nmod")}
    unready = statement.word_at(noun + 1) == "-" and statement.word_at(noun + 2) in ("elect", "designate", "to")
    if unready or modifiers & _UNREALISED or statement.word_at(noun - 3) == "would":
        return Mood.HYPOTHETICAL
    if statement.lemmas[noun] in _DEALS and noun == statement.top:
        return _deal(statement, noun)
    return Mood.STATED


def _deal(statement: Statement, noun: int) -> Mood:
    """What is said of "Acme's purchase of Beta" tells whether it took place."""
    governor = statement.heads[noun]
    if statement.deps[noun] == "pobj":
        if statement.lemmas[governor] in ("after", "following", "follow", "since", "with", "through"):
            return Mood.STATED
        governor = statement.heads[governor]
    lemma = statement.lemmas[governor]
    if lemma in _DENYING or lemma in ("collapse", "fall") or _is_negated(statement, governor):
        return Mood.DENIED
    if statement.words_under(governor, "acomp") & _OUTSTANDING:
        return Mood.HYPOTHETICAL
    if lemma == "close" and statement.is_verb(governor):
        return clause_mood(statement, governor)
    if lemma in _DOUBTING or lemma in _UNDECIDED or lemma in _ATTEMPTS or lemma == "agree":
        return Mood.HYPOTHETICAL
    return clause_mood(statement, governor) if statement.is_verb(governor) else Mood.STATED


def clause_mood(statement: Statement, verb: int, depth: int = 0) -> Mood:
    if _is_negated(statement, verb):
        return Mood.DENIED
    inherited = _inherited(statement, verb, depth + 1) if depth < _MAX_DEPTH else Mood.STATED
    return max(inherited, Mood.HYPOTHETICAL if _is_unasserted(statement, verb) else Mood.STATED)


def _is_unasserted(statement: Statement, verb: int) -> bool:
    auxiliaries = statement.children(verb, "aux", "auxpass")
    adverbs = statement.words_under(verb, "advmod")
    if modals := [statement.lemmas[each] for each in auxiliaries if statement.tags[each] == "MD"]:
        return not (modals == ["would"] and (adverbs & _HINDSIGHT or statement.lemmas[verb] == "go"))
    if adverbs & _HEDGES or statement.words_under(verb, "mark") & _CONDITIONS:
        return True
    if statement.tags[verb] == "VBG" and auxiliaries and statement.lemmas[verb] in _TAKING_TIME:
        return "be" in statement.words_under(verb, "aux")
    if statement.lemmas[verb] in _TAKING_TIME and any(statement.word_at(each) == "being" for each in auxiliaries):
        return len(auxiliaries) > 1
    subjects = statement.children(verb, "nsubj", "nsubjpass")
    if statement.deps[verb] in ("advcl", "ccomp") and auxiliaries and subjects and auxiliaries[0] < subjects[0]:
        return True
    if statement.deps[verb] == "advcl":
        awaited = statement.words_under(verb, "mark", "advmod") & {"once", "when", "until", "after", "before"}
        if awaited and statement.tags[verb] in ("VBZ", "VBP"):
            return "will" in statement.words_under(statement.heads[verb], "aux")
    for preposition in statement.children(verb, "prep"):
        if statement.word_at(preposition) == "according":
            sources = statement.lemmas[preposition + 2 : preposition + 5]
            return not (_UNCONFIRMED_SOURCES | {"unconfirmed", "familiar"}).isdisjoint(sources)
    return statement.heads[verb] == verb and "?" in statement.sentence.words[-2:]


def _inherited(statement: Statement, verb: int, depth: int) -> Mood:
    """The mood that a clause has from the word that governs it."""
    dep, governor = statement.deps[verb], statement.heads[verb]
    auxiliaries = statement.words_under(verb, "aux", "auxpass")
    if dep == "conj":
        return _coordinated(statement, verb, depth) if not auxiliaries else Mood.STATED
    if dep == "pcomp":
        if statement.lemmas[governor] in ("without", "against") or statement.word_at(governor - 1) == "instead":
            return Mood.DENIED
        if statement.lemmas[governor] == "from" and statement.word_at(governor - 1) in ("away", "back"):
            return Mood.DENIED
        if statement.lemmas[governor] in ("after", "before", "since", "by", "upon"):
            return Mood.STATED
        governor = statement.heads[governor]
    infinitive = "to" in auxiliaries
    complement = dep in ("xcomp", "ccomp", "pcomp", "csubj") or "that" in statement.words_under(verb, "mark")
    if not (infinitive or complement):
        return Mood.STATED
    if governor == verb:
        return Mood.HYPOTHETICAL if infinitive else Mood.STATED
    if ";" in statement.sentence.words[verb:governor]:
        return Mood.STATED
    return _governed(statement, verb, governor, infinitive, depth)


def _coordinated(statement: Statement, verb: int, depth: int) -> Mood:
    first = statement.heads[verb]
    if not statement.is_verb(first) or statement.children(verb, "nsubj", "nsubjpass"):
        return Mood.STATED
    if statement.tags[verb] == "VB" or statement.words_under(first, "cc") & {"or", "nor"}:
        return clause_mood(statement, first, depth)
    return _inherited(statement, first, depth + 1) if depth < _MAX_DEPTH else Mood.STATED


def _governed(statement: Statement, verb: int, governor: int, infinitive: bool, depth: int) -> Mood:
    lemma = statement.lemmas[governor]
    said = {lemma} | (statement.words_under(governor, "acomp", "attr") if lemma == "be" else set())
    if said & _DENYING and not _is_negated(statement, governor):
        return Mood.DENIED
    if said & _FACTIVE and not infinitive:
        return Mood.STATED
    if said & _DOUBTING or statement.words_under(governor, "nsubj") & _UNCONFIRMED_SOURCES:
        return Mood.HYPOTHETICAL
    if not statement.is_verb(governor):
        if infinitive:
            achieved = (said | statement.words_under(governor, "amod")) & _IMPLICATIVE
            return Mood.STATED if achieved else Mood.HYPOTHETICAL
        above = statement.heads[governor]
        if lemma == "report" and (statement.lemmas[above] != "confirm" or _is_negated(statement, above)):
            return Mood.DENIED if statement.lemmas[above] in _DENYING else Mood.HYPOTHETICAL
        denied = statement.deps[governor] == "dobj" and statement.lemmas[above] in _DENYING
        return Mood.DENIED if denied or _is_negated(statement, governor) else Mood.STATED
    if infinitive and not said & _IMPLICATIVE:
        return max(Mood.HYPOTHETICAL, clause_mood(statement, governor, depth))
    if infinitive and lemma in ("decide", "choose", "opt") and statement.children(governor, "aux"):
        return Mood.HYPOTHETICAL
    if infinitive and statement.tags[governor] == "VBG" and statement.children(governor, "aux"):
        return Mood.HYPOTHETICAL
    return clause_mood(statement, governor, depth) if governor < verb else Mood.STATED
