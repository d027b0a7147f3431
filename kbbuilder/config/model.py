"""The settings of a knowledge base. Field descriptions are what users read in errors."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from kbbuilder.records import CONCEPT, DATE, KIND, ROLE, UNKNOWN

_OWN_TYPES = {"ARC", "MENTIONS"}
_NOT_NAMES = {DATE, ROLE, CONCEPT, KIND}


def _from_folder(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context["folder"], path.expanduser()) if info.context else path


def _url_or_folder(place: str, info: ValidationInfo) -> str:
    return place if place.startswith(("http://", "https://")) else str(_from_folder(Path(place), info))


def _has_slots(phrase: str) -> str:
    if phrase.count("{head}") != 1 or phrase.count("{tail}") != 1:
        raise ValueError(f'{phrase!r} must hold {{head}} and {{tail}} once each, as in "{{head}} supplies {{tail}}"')
    return phrase


def _name_or_folder(name: str, info: ValidationInfo) -> str:
    folder = _from_folder(Path(name), info)
    return str(folder) if name and info.context and folder.is_dir() else name


def _has_typed_slots(pattern: str) -> str:
    _has_slots(re.sub(r"\{(head|tail):[\w|]+\}", r"{\1}", pattern))
    return pattern


def _has_marks(sentence: str) -> str:
    if sentence.count("{head:") != 1 or sentence.count("{tail:") != 1:
        raise ValueError(f'{sentence!r} must mark both arguments, as in "{{head:Foxconn}} supplies {{tail:Apple}}."')
    return sentence


def _has_words(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ValueError(f"{text!r} has no letter or digit")
    return " ".join(text.split())


File = Annotated[Path, AfterValidator(_from_folder)]
Model = Annotated[str, AfterValidator(_name_or_folder)]
Mirror = Annotated[str, AfterValidator(_url_or_folder)]
Phrase = Annotated[str, AfterValidator(_has_slots)]
Types = Annotated[tuple[Annotated[str, AfterValidator(str.upper)], ...], Field(description='a list, as in ["ORG"]')]
Words = Annotated[str, AfterValidator(_has_words)]
Names = Annotated[tuple[Words, ...], Field(description='a list, as in ["aspirin", "lithium carbonate"]')]
Pairs = Annotated[tuple[tuple[str, str], ...], Field(description='a list of pairs, as in [["Foxconn", "Apple"]]')]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class EntityType(Section):
    """A type of the user's own, which `train` learns to find."""

    description: Annotated[Words, Field(description='a few words, as in "a drug or other chemical"')]
    examples: Names = ()
    negative_examples: Names = ()
    """Names that are not of this type."""


class Relation(Section):
    """A relation's meaning and the material to learn it from. Built-in relations are declared the same way."""

    builtin: bool = False
    """It is the built-in relation of its name, so the starter votes on it."""
    head: Types = ()
    tail: Types = ()
    symmetric: bool = False
    single_value: bool = False
    """A head has one tail at a time: a later one makes the earlier former, and two at once are a conflict."""
    single_head: bool = False
    """The same the other way round: a tail has one head at a time or, with `keep_title`, one for each post."""
    ends_with: Annotated[tuple[str, ...], Field(description='a list of relations, as in ["died_on"]')] = ()
    """A fact ends when either of its entities is the head of a fact of one of these relations."""
    permanent: bool = False
    """Once true it stays true, as a birth or a founding does, so its facts are never former."""
    keep_title: bool = False
    """Facts keep the post that the sentence names: president, chair."""
    hypothetical: bool = False
    """Plans, possibilities and rumours count as statements of it, as for "plans to buy" or "can be used for"."""
    patterns: tuple[Annotated[str, AfterValidator(_has_typed_slots)], ...] = ()
    templates: tuple[Phrase, ...] = ()
    seeds: Pairs = ()
    negative_seeds: Pairs = ()
    examples: tuple[Annotated[str, AfterValidator(_has_marks)], ...] = ()
    negative_examples: tuple[Annotated[str, AfterValidator(_has_marks)], ...] = ()
    """Sentences whose wording does not state it."""

    def accepts(self, head_type: str, tail_type: str) -> bool:
        """Whether mentions of these types can be its arguments. No types means any but a class noun.

        An untyped name fits any name.
        """
        if _fits(head_type, self.head) and _fits(tail_type, self.tail):
            return True
        return self.symmetric and _fits(tail_type, self.head) and _fits(head_type, self.tail)


def _fits(found: str, allowed: tuple[str, ...]) -> bool:
    if not allowed:
        return found != KIND
    return found in allowed or (found == UNKNOWN and not _NOT_NAMES.issuperset(allowed))


class TextSettings(Section):
    pipeline: Model = "en_core_web_sm"
    coreference: bool = True
    concepts: bool = False
    gazetteer: File | None = None


class ServerSettings(Section):
    heap: str = Field(default="2g", pattern=r"^\d+[mMgG]$", description='a size, as in "2g" or "512m"')
    page_cache: str = Field(default="512m", pattern=r"^\d+[mMgG]$", description='a size, as in "2g" or "512m"')
    maven_mirror: Mirror | None = None
    conda_mirror: Mirror | None = None


class TrainingSettings(Section):
    seed: int = Field(default=0, ge=0, lt=2**32)
    word_vectors: Model = "en_core_web_md"
    """The spaCy pipeline whose word vectors the supervised model generalises by. Empty for none."""
    entailment_model: Model = "cross-encoder/nli-deberta-v3-xsmall"
    encoder_model: Model = "sentence-transformers/all-MiniLM-L6-v2"
    """The transformer that the encoder is trained from, and that gives the GNN and discovery their vectors."""
    phrase_model: Model = "Xenova/all-MiniLM-L6-v2"
    """An ONNX copy of all-MiniLM-L6-v2, which compares phrases with the descriptions of entity types."""
    tagged_text: File | None = None
    """A file or folder of tagged text to learn entities from, which stays out of the graph."""


class GnnSettings(Section):
    starter: bool = True
    """Infer built-in relations by the shipped weights."""
    rounds: int = Field(default=2, ge=0, le=4)
    """Of messages between arcs, in a GNN that `train` makes."""


class Config(Section):
    min_confidence: float = Field(default=0.7, ge=0.1, le=1)
    builtin_relations: bool | tuple[str, ...] = Field(
        default=True, description='true, false or a list of relations and groups, as in ["companies", "born_in"]'
    )
    text: TextSettings = TextSettings()
    server: ServerSettings = ServerSettings()
    training: TrainingSettings = TrainingSettings()
    gnn: GnnSettings = GnnSettings()
    entities: dict[str, EntityType] = {}
    relations: dict[str, Relation] = {}

    @cached_property
    def endings(self) -> frozenset[str]:
        """The relations, such as a death, whose facts end others."""
        return frozenset(name for relation in self.relations.values() for name in relation.ends_with)

    def with_subtypes(self, supertypes: Mapping[str, str]) -> Self:
        """A relation that takes a PERSON also takes a POLITICIAN, given {"POLITICIAN": "PERSON"}."""

        def widened(types: tuple[str, ...]) -> tuple[str, ...]:
            return (*types, *(kind for kind, above in supertypes.items() if above in types and kind not in types))

        relations = {
            name: relation.model_copy(update={"head": widened(relation.head), "tail": widened(relation.tail)})
            for name, relation in self.relations.items()
        }
        return self.model_copy(update={"relations": relations})

    @field_validator("entities")
    @classmethod
    def _in_capitals(cls, entities: dict[str, EntityType]) -> dict[str, EntityType]:
        named: dict[str, EntityType] = {}
        for name, entity in entities.items():
            if not re.fullmatch(r"[^\W\d_]\w*", name):
                raise ValueError(f"{name!r} must be a word, with _ for a space, as in [entities.SIDE_EFFECT]")
            if name.upper() in (*_NOT_NAMES, UNKNOWN):
                raise ValueError(f"{name.upper()} has a meaning of its own in kbbuilder; choose another name")
            if named.setdefault(name.upper(), entity) is not entity:
                raise ValueError(f"{name.upper()} is declared twice, since the case of a type does not matter")
        return named

    @model_validator(mode="after")
    def _types_are_distinct(self) -> Self:
        owners: dict[str, str] = {}
        for name in self.relations:
            if not any(character.isalnum() for character in name):
                raise ValueError(f"the relation {name!r} needs a name with a letter or digit, as in [relations.owns]")
            kind = relationship_type(name)
            if owners.setdefault(kind, name) != name:
                raise ValueError(f"relations {owners[kind]!r} and {name!r} would both be {kind} in Neo4j; rename one")
        return self


def relationship_type(relation: str) -> str:
    """The Neo4j type of a relation's facts: only letters, digits and underscores, and never one of ours.

    >>> [relationship_type(name) for name in ("owned_by", "is `part` of", "mentions", "3rd party")]
    ['OWNED_BY', 'IS_PART_OF', 'MENTIONS_FACT', 'FACT_3RD_PARTY']
    """
    kind = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", relation).upper()))
    if not kind[:1].isalpha():
        return f"FACT_{kind}"
    return f"{kind}_FACT" if kind in _OWN_TYPES else kind
