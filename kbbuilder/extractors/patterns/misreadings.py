"""Edges that would let a pattern match where a reader sees something else."""

from kbbuilder.extractors.patterns.descriptions import IS, PLACES
from kbbuilder.extractors.patterns.structure import Structure
from kbbuilder.records import UNKNOWN, Mention

_CHIEFS = {"chief", "head", "leader", "director", "boss", "commissioner", "president", "chair", "chairman"}
_OF_THE_WHOLE = {"supreme", "junta", "military", "de", "facto", "state", "executive", "managing", "general"}
_STARTS_OF_POSTS = {"majority", "minority", "press", "cabinet", "deputy", "vice", "crime", "opposition", "home"}
_FUNCTIONS = {"sales", "marketing", "aftersales", "client", "customer", "services", "service", "operations", "finance"}
_FUNCTIONS |= {"human", "resources", "business", "product", "development", "communications", "engineering", "research"}
_FUNCTIONS |= {"strategy", "corporate", "affairs", "public", "relations", "global", "and", "&"}
_REPUTATIONS = {"leader", "force", "one", "player", "authority", "power", "favourite", "favorite", "name"}
_MOVED_ALONG = {"family", "home", "house", "residence", "household", "headquarters", "headquarter"}
_ALWAYS_POSTS = {"spokesman", "spokeswoman", "spokesperson", "pope", "monarch", "commander", "ambassador", "envoy"}
_ALWAYS_POSTS |= {"adviser", "advisor", "aide", "superintendent", "principal", "dean", "rector", "provost", "ruler"}
_ALWAYS_POSTS |= {"mp", "senator", "congressman", "congresswoman", "councillor", "alderman", "archbishop", "lieutenant"}
_POSTS_OF_SOMETHING = {"director", "manager", "captain", "administrator", "executive", "official", "author"}


def reread(structure: Structure, governor: int, label: str, dependent: int) -> str | None:
    """The label that an edge should have, or None if there should be no edge."""
    if label in ("obj", "to") and is_idiom(structure, governor, dependent):
        return None
    if label == IS and structure.lemmas[max(governor - 1, 0) : governor + 1] == ("as", "part"):
        return None
    if label == IS and _is_anothers_title(structure, governor, dependent):
        return None
    if label in ("to", "from") and _moves_something(structure, governor):
        return None
    if label == "obj" and _is_subject_of_contact_clause(structure, governor, dependent):
        return None
    if label == "at" and structure.lemmas[governor] in _CHIEFS and structure.has_complement(governor, dependent):
        return "with"  # The chair of a department at Yale is not the chair at Yale.
    is_held = structure.is_role(governor) or structure.lemmas[governor] == "member"
    if label == "of" and dependent in structure.names and is_held:
        name = structure.names[dependent]
        if _is_part_of_the_title(governor, name):
            return None
        if structure.lemmas[governor] in _CHIEFS and _is_lesser_chief(structure, governor, name):
            return "at"
    return label


def is_idiom(structure: Structure, verb: int, thing: int) -> bool:
    """Led Acme to explain, went to Yale to speak, joined Acme in protesting, established Acme as a force."""
    after = max((each.stop for each in structure.mentions.get(thing, ())), default=0)
    if after <= verb or after + 1 >= len(structure.tags):
        return False
    words, tag = (structure.lemmas[verb], structure.lemmas[after]), structure.tags[after + 1]
    if words == ("establish", "as"):
        return any(structure.lemmas[each] in _REPUTATIONS for each in structure.children.get(after, ()))
    if words == ("go", "to") and structure.lemmas[after + 1] in ("study", "read", "pursue", "earn"):
        return False
    return (*words, tag) in (("lead", "to", "VB"), ("go", "to", "VB"), ("join", "in", "VBG"))


def _is_subject_of_contact_clause(structure: Structure, verb: int, node: int) -> bool:
    """In "the company Jane Roe founded" the parser takes Roe for the company's name."""
    adjacent = structure.type(node) == "PERSON" and node in structure.names and structure.names[node].stop == verb
    return (
        adjacent and structure.tags[verb] == "VBD" and structure.dep[node] == "appos" and structure.dep[verb] == "acl"
    )


def _moves_something(structure: Structure, verb: int) -> bool:
    """Whoever moves the capital to Rome may stay behind."""
    if structure.lemmas[verb] not in ("move", "relocate"):
        return False
    things = [structure.lemmas[each] for each in structure.with_dep(verb, "dobj") if structure.is_noun(each)]
    return "PERSON" in map(structure.type, structure.subjects(verb)) and not _MOVED_ALONG.issuperset(things)


def _is_anothers_title(structure: Structure, role: int, holder: int) -> bool:
    """A title belongs to the name after it. A plural one runs on until another title comes."""
    stop = max((each.stop for each in structure.mentions.get(role, ())), default=role + 1)
    bearer = next((each for each in structure.opening.get(stop, ()) if each.type in ("PERSON", UNKNOWN)), None)
    if not bearer or bearer.kind != "name" or holder == bearer.root or structure.type(holder) != "PERSON":
        return False
    if holder not in structure.names or not structure.is_noun(role):
        return False
    if structure.tags[role] not in ("NNS", "NNPS"):
        return structure.dep[role] != "attr"
    return holder < role or any(stop < token <= holder for token in structure.role_before)


def _is_part_of_the_title(role: int, name: Mention) -> bool:
    """Nobody works for Senate Majority, Client Services or the Order of Canada."""
    words = name.text.lower().split()
    if 0 <= role - name.stop <= 1 and (words[-1] in _STARTS_OF_POSTS or "chief" in words[1:]):
        return True
    return _FUNCTIONS.issuperset(words) or words[:2] == ["order", "of"]


def _is_lesser_chief(structure: Structure, role: int, name: Mention) -> bool:
    """A director of Acme is one of several, and a city's police chief is not its chief."""
    if any(structure.lemmas[each] in ("a", "an") for each in structure.with_dep(role, "det")):
        return structure.lemmas[role] in ("director", "leader", "commissioner")
    qualifiers = structure.lemmas[structure.mentions[role][0].first : role]
    return name.type in PLACES and any(word.isalpha() and word not in _OF_THE_WHOLE for word in qualifiers)


def is_post(structure: Structure, role: Mention) -> bool:
    """A film director has an occupation; a spokesman, Acme's director and a study's lead author have posts."""
    lemma, node = structure.lemmas[role.root], structure.node[role.root]
    if lemma in _ALWAYS_POSTS or structure.keys.get(node, ("",))[0] == "front-runner":
        return True
    if role.text.lower().startswith("co-"):
        return True
    if lemma not in _POSTS_OF_SOMETHING:
        return False
    before = structure.lemmas[max(role.root - 1, 0)]
    if lemma == "author":
        return before in ("lead", "study", "senior", "first", "corresponding")
    owned = structure.below(node, "of") + structure.below(node, "at")
    is_title = structure.sentence.words[role.root].istitle() and role.root > 0
    return is_title or before in ("manage", "managing", "executive", "general") or any(map(structure.type, owned))
