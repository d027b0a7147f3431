"""Facts and passages as a language model is given them: short, marked if not current, and with their sentences."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from kbbuilder.records.answers import Answer, Passage
from kbbuilder.records.display import chance, shortened
from kbbuilder.records.results import Evidence, Fact

MAX_STEPS = 4
"""Of the sentences that a fact was inferred from."""


def cited_fact(fact: Fact, sentences: int) -> dict[str, Any]:
    return _filled(
        {
            "id": fact.kb_id,
            **{name: getattr(fact, name) for name in ("head", "relation", "tail", "title", "status")},
            "confidence": float(chance(fact.confidence)),
            "qualifiers": shortened(", ".join(fact.qualifiers())),
            **{name: getattr(fact, name) for name in ("date", "conflict", "imported", "inferred", "support")},
            "evidence": [_cited_sentence(each) for each in fact.quotations(sentences)[:sentences]],
            "inferred_from": [_cited_sentence(each) for each in fact.path[:MAX_STEPS]],
        }
    )


def cited_passage(passage: Passage) -> dict[str, Any]:
    return _filled(asdict(passage)) | {"text": passage.text, "start": passage.start, "via": list(passage.via)}


def retrieved(answer: Answer, facts: int) -> list[tuple[str, dict[str, Any]]]:
    """The text and the metadata of so many facts, and then of the passages."""
    found = []
    for fact in answer.facts[:facts]:
        cited = cited_fact(fact, 1)
        sentences = cited.get("evidence") or cited.get("inferred_from", [])
        source = {"source": sentences[0]["document"]} if sentences else {}
        found.append((_in_words(cited, sentences), {"kind": "fact", **source, **cited}))
    for cited in map(cited_passage, answer.passages):
        found.append((cited.pop("text"), {"kind": "passage", "source": cited["document"], **cited}))
    return found


def _in_words(fact: Mapping[str, Any], sentences: list[dict[str, Any]]) -> str:
    marks = [fact[name] for name in ("title", "status", "qualifiers") if name in fact]
    marks += [name for name in ("inferred", "imported", "conflict") if name in fact and name not in marks]
    heading = f"{fact['head']} {fact['relation']} {fact['tail']} ({', '.join(marks)}, confidence {fact['confidence']})"
    ground = "Stated in" if "evidence" in fact else "Inferred from"
    return "\n".join([heading, *(f"{ground} {each['document']}: {each['sentence']}" for each in sentences)])


def _cited_sentence(evidence: Evidence) -> dict[str, Any]:
    return _filled({name: getattr(evidence, name) for name in ("sentence", "document", "title", "date", "url", "page")})


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: shortened(value) if isinstance(value, str) else value for name, value in fields.items() if value}
