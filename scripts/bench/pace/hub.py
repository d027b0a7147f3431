"""Many arcs between the same two entities."""

from collections.abc import Iterator

from pace.timing import fresh, seconds

from kbbuilder.records import Document, Tag

SENTENCES_PER_DOCUMENT = 100


def between_two(first: int, count: int, buyer: str, bought: str) -> Iterator[Document]:
    """Distinct sentences that each give one arc, and one more piece of evidence for the same fact."""
    for start in range(first, first + count, SENTENCES_PER_DOCUMENT):
        text, tags = "", []
        for number in range(start, start + SENTENCES_PER_DOCUMENT):
            sentence = f"{buyer} bought {bought} for ${number}.\n\n"
            for name in (buyer, bought):
                offset = len(text) + sentence.index(name)
                tags.append(Tag(offset, offset + len(name), "U-ORG"))
            text += sentence
        yield Document.of_text(text, tuple(tags), fully_tagged=True)


def hub() -> dict[str, float]:
    figures = {}
    with fresh() as (kb, _):
        for count, buyer, bought in (
            (3_000, "Warmup", "Target"),
            (10_000, "Acme", "Globex"),
            (50_000, "Initech", "Hooli"),
        ):
            before = kb.status().arcs
            documents = list(between_two(before, count, buyer, bought))
            ingest, extract = seconds(lambda: kb.ingest_documents(documents)), seconds(kb.extract)  # noqa: B023
            [fact] = kb.facts(entity=buyer, relation="owned_by", max_evidence=1)
            if kb.status().arcs - before != count or fact.support != count:
                raise SystemExit(f"expected {count} arcs and as much support, but the fact has {fact.support}")
            figures |= {f"ingest_rate_{count}": count / ingest, f"extract_rate_{count}": count / extract}
    return {
        "score": round(figures["ingest_rate_50000"] / figures["ingest_rate_10000"], 3),
        **{name: round(rate) for name, rate in figures.items() if not name.endswith("_3000")},
    }
