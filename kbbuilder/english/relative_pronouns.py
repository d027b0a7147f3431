"""Relative pronouns. In "Roe, who founded Acme" the word that founded Acme is "who".

The parse says what one refers to, so they are added after linking, and only where they stand for another mention.
"""

from msgspec.structs import replace

from kbbuilder.records import CONCEPT, DATE, KIND, ROLE, UNKNOWN, Mention, Parse, Sentence

MAX_STEPS = 5

_RELATIVES = {"who", "whom", "whose", "which", "that", "where"}
_DESCRIBING = (ROLE, KIND)
_PLACES = ("GPE", "LOC")


def with_relatives(parse: Parse) -> Parse:
    return replace(parse, sentences=tuple(map(_sentence_with_relatives, parse.sentences)))


def _sentence_with_relatives(sentence: Sentence) -> Sentence:
    if _RELATIVES.isdisjoint(sentence.words):
        return sentence
    covering = {token: mention for mention in sentence.mentions for token in range(mention.first, mention.stop)}
    added = []
    for token, word in enumerate(sentence.words):
        if word in _RELATIVES and sentence.tags[token].startswith("W") and token not in covering:
            noun = _modified_noun(sentence, token)
            start = sentence.starts[token]
            is_intact = sentence.text.startswith(word, start - sentence.start)
            if noun is not None and is_intact and (antecedent := _antecedent(sentence, covering, noun, word)):
                kind, entity = antecedent.type, antecedent.entity
                added.append(Mention(start, start + len(word), token, token + 1, token, word, kind, "pronoun", entity))
    return replace(sentence, mentions=tuple(sorted((*sentence.mentions, *added), key=lambda mention: mention.start)))


def _modified_noun(sentence: Sentence, pronoun: int) -> int | None:
    clause = sentence.heads[pronoun]
    if sentence.words[pronoun] == "where" and sentence.deps[clause] == "advcl":
        # The parser often hangs this clause on the verb, though it follows its place directly.
        before = pronoun - 1 - (sentence.words[pronoun - 1] == ",")
        return before if before > 0 and sentence.tags[before].startswith("NNP") else None
    if sentence.deps[pronoun] in ("pobj", "poss"):
        if sentence.deps[clause] == "prep" and sentence.lemmas[clause] == "of":
            return None  # "two of which" is only a part.
        clause = sentence.heads[clause]
    return sentence.heads[clause] if sentence.deps[clause] == "relcl" and sentence.heads[clause] < pronoun else None


def _antecedent(sentence: Sentence, covering: dict[int, Mention], token: int, word: str) -> Mention | None:
    """Follow the noun to what it describes: "Roe is a banker from Leeds who" leads from Leeds to Roe."""
    place = None
    for _ in range(MAX_STEPS):
        mention = covering.get(token)
        token = mention.root if mention else token
        kind, dep, head = mention.type if mention else "", sentence.deps[token], sentence.heads[token]
        if mention and kind not in _DESCRIBING and _can_be(word, kind):
            if word != "where" or kind not in _PLACES:
                return mention
            # In "Acme in Leeds, where she led sales" it is the firm, if there is one.
            place = place or mention
        if dep == "appos" or (dep == "conj" and kind in _DESCRIBING):
            token = head
        elif (
            dep == "pobj" and kind and kind not in _DESCRIBING and sentence.tags[sentence.heads[head]].startswith("NN")
        ):
            token = sentence.heads[head]
        elif dep == "attr" and sentence.tags[token] != "NNS" and (subject := _subject(sentence, head)) is not None:
            token = subject
        else:
            break
    return place


def _can_be(word: str, kind: str) -> bool:
    if kind in (DATE, "NORP", "LANGUAGE"):
        return False
    if word in ("who", "whom"):
        return kind in ("PERSON", UNKNOWN)
    if word in ("which", "where"):
        return kind != "PERSON" and not (word == "where" and kind == CONCEPT)
    return True


def _subject(sentence: Sentence, verb: int) -> int | None:
    before = range(verb - 1, max(-1, verb - 100), -1)
    return next((token for token in before if sentence.heads[token] == verb and sentence.deps[token] == "nsubj"), None)
