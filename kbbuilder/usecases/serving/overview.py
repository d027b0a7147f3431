"""The first page of `serve`. It is drawn from a sample of the claims, which is all of them on a small graph."""

from collections import Counter
from collections.abc import Collection

from kbbuilder.graph import Transaction, entities, explorer, facts
from kbbuilder.outputs.report import views
from kbbuilder.outputs.report.overview import HUBS, MAX_EDGES, MAX_LINKS, overview
from kbbuilder.records import VALUES

SAMPLE = 5_000
COUNTED = 1_000
"""A relation's facts are counted up to this many, and estimated from the sample beyond."""
WEIGHED_ENTITIES = 100
MAIN_ENTITIES = 20
FACTS_PER_HUB = 12


def overview_page(tx: Transaction, relations: Collection[str]) -> views.View:
    sample = explorer.sample(tx, "", SAMPLE)
    scale = 1 / explorer.share_before(sample[-1].kb_id) if len(sample) == SAMPLE else 1
    claims = sorted((each for each in sample if each.believed), key=lambda each: -each.support)
    degrees = Counter(end for each in claims for end in (each.head, each.tail))
    found = entities.with_prefixes(tx, [kb_id for kb_id, _ in degrees.most_common(WEIGHED_ENTITIES)])
    things = (each for kb_id, own in found.items() for each in own if each.kb_id == kb_id and each.type not in VALUES)
    main = sorted(things, key=lambda each: (-degrees[each.kb_id], -each.documents, each.kb_id))[:MAIN_ENTITIES]
    hubs = [each.kb_id for each in main[:HUBS]]

    chosen = (
        claims[:MAX_EDGES] + [each for each in claims if each.head in hubs and each.tail in hubs][: HUBS * MAX_LINKS]
    )
    for hub in hubs:
        chosen += [each for each in claims if hub in (each.head, each.tail)][:FACTS_PER_HUB]
    drawn = overview(facts.read(tx, list({each.kb_id for each in chosen}), 0), hubs, degrees)

    sampled = Counter(each.relation for each in claims)
    counts = Counter(explorer.counts(tx, explorer.Scope(), {*relations, *sampled}, COUNTED))
    for name in [name for name, count in counts.items() if count == COUNTED]:
        counts[name] = max(COUNTED, round(scale * sampled[name]))
    documents, all_entities = explorer.sizes(tx, SAMPLE)
    rows = [(name, count, scale > 1 and count >= COUNTED) for name, count in sorted(counts.items())]
    return {
        "sizes": {"documents": documents, "entities": all_entities, "facts": counts.total()},
        "estimated": {
            "documents": documents >= SAMPLE,
            "entities": all_entities >= SAMPLE,
            "facts": any(is_rough for *_, is_rough in rows),
            "degrees": scale > 1,
        },
        "relations": sorted(rows, key=lambda row: -row[1]),
        "main": [views.entity(each) | {"facts": round(scale * degrees[each.kb_id])} for each in main],
        "drawn": [views.fact(fact, 0) for fact in drawn],
    }
