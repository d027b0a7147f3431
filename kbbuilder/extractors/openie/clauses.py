"""Splits a sentence into clauses, as ClausIE does (Del Corro and Gemulla, 2013), and supplies what each leaves out.

Assumes the ClearNLP labels of spaCy's English pipelines. The tree is read once from the top, so a verb finds the clause
that it borrows from ready, and nothing recurses.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from kbbuilder.extractors.patterns.descriptions import IS, renamings
from kbbuilder.extractors.patterns.tree import Tree
from kbbuilder.records import Sentence

Kind = Literal["main", "relative", "subordinate", "reported", "participle", "gerund", "apposition", "title"]

MAX_VERB_WORDS = 10
MAX_COMPLEMENTS = 8
OBJECTS = ("dobj", "attr", "acomp", "oprd", "dative")
PREPOSITIONS = ("prep", "agent")

_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass"}
_COMPLEMENTS = {*OBJECTS, *PREPOSITIONS, "ccomp", "xcomp", "advcl", "npadvmod", "advmod"}
_NOT_PREDICATES = {"aux", "auxpass", "amod", "compound", "prep"}
_FINITE = {"VBD", "VBZ", "VBP", "MD"}
_KINDS: dict[str, Kind] = {"ROOT": "main", "relcl": "relative", "ccomp": "reported"}
_HONORIFICS = {f"{word}{stop}" for word in ("mr", "mrs", "ms", "miss", "dr", "sir", "messrs") for stop in ("", ".")}
_STATES = {"base", "headquarter", "locate", "situate", "know", "call", "own", "lead", "run", "use", "marry"}
_CONDITIONS = {"if", "unless", "whether", "lest"}
_DOUBTS = {
    *("deny", "doubt", "dispute", "wonder", "ask", "hope", "wish", "fear", "imagine", "pretend", "suppose", "assume"),
    *("speculate", "rumor", "rumour", "demand", "propose", "recommend", "request", "false", "untrue", "unlikely"),
}


@dataclass(slots=True)
class Clause:
    kind: Kind
    subject: int
    """A node, which stands for its conjuncts too."""
    verb: list[int]
    """The tokens of the verb group, in order: auxiliaries, negation, adverbs, verbs and particles."""
    complements: list[int]
    """The nodes of its objects and adverbials."""
    supplied: str = ""
    """The form of "be" that a participle or an apposition goes without."""
    asserted: bool = True
    """False in a question, in a condition and in what is denied or only hoped."""
    lead: list[int] = field(default_factory=list)
    """The part of `verb` before the main verb, which a coordinated verb may share."""


class Clauses(Tree):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self.top_down = [node for node in self.nodes if self.parent[node] == node]
        for node in self.top_down:
            self.top_down += self.children[node]
        self.stands_for: dict[int, list[int]] = defaultdict(list)
        """For a relative pronoun or a describing noun, the nodes that it means."""
        self.owners: dict[int, int] = {}
        """For a title, the name that it is of: "Acme founder Roe"."""
        self._descriptions = self._read_descriptions()
        self.by_verb: dict[int, Clause] = {}
        self._continued: set[int] = set()
        self._doubted = set(self.top_down[:1] if "?" in sentence.words[-2:] else ())
        for node in self.top_down:
            if self.parent[node] in self._doubted and self.dep[node] not in ("relcl", "acl", "appos"):
                self._doubted.add(node)
            is_verb = self.tags[node][:2] in ("VB", "MD") and node not in self.names
            if is_verb and self.dep[node] not in _NOT_PREDICATES and (clause := self._clause(node)):
                self.by_verb[node] = clause

    def all(self) -> list[Clause]:
        return [clause for verb, clause in self.by_verb.items() if verb not in self._continued] + self._descriptions

    def listed(self, node: int) -> list[int]:
        """The node and, if it opens a coordination, the rest of that."""
        group = self.conjuncts[node]
        return group if group[0] == node else [node]

    def antecedent(self, node: int) -> int:
        """What a relative pronoun stands for. Any other node stands for itself."""
        return self.stands_for[node][0] if self.tags[node].startswith("W") and node in self.stands_for else node

    def is_preposition(self, node: int) -> bool:
        return self.dep[node] in PREPOSITIONS or (self.dep[node] == "dative" and self.tags[node] in ("IN", "TO"))

    def be(self, subject: int, *, past: bool = False) -> str:
        plural = self.tags[subject] == "NNS" and subject not in self.names
        return ("were" if plural else "was") if past else ("are" if plural else "is")

    def _read_descriptions(self) -> list[Clause]:
        found = []
        for noun, label, other in dict.fromkeys(renamings(self)):
            if label == "of":
                self.owners[noun] = other
            is_plural = self.tags[noun] == "NNS"
            if label != IS or noun == other or (noun in self.stands_for and not is_plural):
                continue
            self.stands_for[noun].append(other)
            is_title = noun < other and other in self.names and self.dep[other] != "appos"
            is_example = is_plural and self.dep[self.conjuncts[other][0]] in ("dobj", "pobj") and noun < other - 1
            if not (is_example or self.tags[noun].startswith("W") or self.keys.get(noun, ("",))[0] in _HONORIFICS):
                found.append(Clause("title" if is_title else "apposition", other, [], [noun], self.be(noun)))
        return found

    def _clause(self, verb: int) -> Clause | None:
        subject, lead, after, complements = None, list[int](), list[int](), list[int]()
        for child in self.children[verb]:
            dep = self.dep[child]
            if dep in _SUBJECTS:
                subject = child
            elif dep in ("aux", "auxpass", "neg", "prt") or (dep == "advmod" and self._is_inside(child, verb, lead)):
                words = [each for each in self.children[child] if self.dep[each] in ("neg", "advmod")]
                (lead if child < verb else after).extend(sorted([*words, child]))
            elif dep in _COMPLEMENTS:
                complements.append(child)
            elif dep == "expl":
                return None
            elif dep == "mark" and self.lemmas[child] in _CONDITIONS:
                self._doubted.add(verb)
        if self.dep[verb] in ("ccomp", "acl") and self._casts_doubt(self.parent[verb]):
            self._doubted.add(verb)
        clause = self._with_subject(verb, subject, lead) if subject is not None else self._borrowing(verb, lead)
        if clause is None or len(clause.lead) + len(after) >= MAX_VERB_WORDS:
            return None
        clause.verb = [*clause.lead, verb, *after]
        clause.complements = sorted(clause.complements + complements)[:MAX_COMPLEMENTS]
        clause.asserted = verb not in self._doubted
        return clause

    def _is_inside(self, adverb: int, verb: int, lead: list[int]) -> bool:
        """Whether an adverb belongs to the verb group, as in "also bought" and "is no longer"."""
        if self.tags[adverb].startswith("W"):
            return False
        return adverb == verb - 1 or (adverb < verb and bool(lead)) or self.lemmas[adverb] == "longer"

    def _casts_doubt(self, governor: int) -> bool:
        if self.lemmas[governor] in _DOUBTS:
            return True
        group = self.by_verb.get(governor)
        return group is not None and (
            any(self.dep[token] == "neg" for token in group.verb)
            or any(self.lemmas[each] in _DOUBTS for each in group.complements if self.dep[each] == "acomp")
        )

    def _with_subject(self, verb: int, subject: int, lead: list[int]) -> Clause | None:
        dep, above = self.dep[verb], self.by_verb.get(self.parent[verb])
        if not any(self.tags[token] in _FINITE for token in (*lead, verb)) and dep not in ("ROOT", "conj", "relcl"):
            if dep == "ccomp" or self.tags[verb] == "VB":
                return None  # "It asked Roe to leave" does not say that she left.
            if self.tags[verb] == "VBG":
                return Clause("gerund", subject, [], [], lead=lead)
        kind = above.kind if above and dep == "conj" else _KINDS.get(dep, "subordinate")
        return Clause(kind, subject, [], [], lead=lead)

    def _borrowing(self, verb: int, lead: list[int]) -> Clause | None:
        """The clause of a verb whose subject stands elsewhere."""
        dep, parent, tag = self.dep[verb], self.parent[verb], self.tags[verb]
        above = self.by_verb.get(parent)
        if dep == "xcomp":
            return self._continuation(verb, lead)
        if dep == "conj" and above:
            has_own = any(self.dep[token].startswith("aux") and self.tags[token] != "TO" for token in lead)
            is_same_form = tag == self.tags[parent] or tag in ("VB", "VBN", "VBG")
            if has_own or not is_same_form or (tag == "VBN" and self._has_object(verb) and self._is_passive(above)):
                return Clause(above.kind, above.subject, [], [], lead=lead)
            shared = [token for token in above.lead if not (lead and self.tags[token] == self.tags[lead[0]] == "TO")]
            return Clause(above.kind, above.subject, [], [], above.supplied, lead=shared + lead)
        if any(self.tags[token] == "TO" for token in lead) or (tag == "VB" and not lead):
            return None
        is_bare = not any(self.dep[token].startswith("aux") for token in lead)
        if dep in ("acl", "relcl") or (parent in self.names and dep != "pcomp"):
            if not is_bare or tag in ("VBZ", "VBP") or (tag == "VBD" and self._has_object(verb)):
                return Clause("relative", parent, [], [], lead=lead)
            return Clause("participle", parent, [], [], self.be(parent, past=self._is_over(verb)), lead=lead)
        if dep == "pcomp":
            above = self.by_verb.get(self.parent[parent]) if self.lemmas[parent] in ("after", "before", "by") else None
        if not above or dep not in ("advcl", "pcomp", "dep"):
            return None
        if tag == "VBG" or (lead and self.tags[lead[0]] == "VBG"):
            return Clause("gerund", above.subject, [], [], lead=lead)
        if is_bare and tag == "VBN":
            return Clause(
                "participle", above.subject, [], [], self.be(above.subject, past=self._is_over(verb)), lead=lead
            )
        return Clause("subordinate", above.subject, [], [], lead=lead)

    def _continuation(self, verb: int, lead: list[int]) -> Clause | None:
        """Makes one verb group of "tried to buy" or "was able to buy", which takes the place of the first verb's."""
        governor, adjective = self.parent[verb], []
        if self.dep[governor] == "acomp":
            governor, adjective = self.parent[governor], [governor]
        above = self.by_verb.get(governor)
        if not above or verb < governor or governor in self._continued:
            return None
        rest = [each for each in above.complements if each != verb and each not in adjective]
        if any(self.dep[each] in OBJECTS or (governor < each < verb and self.is_preposition(each)) for each in rest):
            return None
        self._continued.add(governor)
        return Clause(above.kind, above.subject, [], rest, above.supplied, lead=above.verb + adjective + lead)

    def _is_over(self, participle: int) -> bool:
        return self.tags[participle] != "VBG" and self.lemmas[participle] not in _STATES

    def _has_object(self, verb: int) -> bool:
        return bool(self.with_dep(verb, "dobj"))

    def _is_passive(self, clause: Clause) -> bool:
        return any(self.dep[token] == "auxpass" for token in clause.lead)
