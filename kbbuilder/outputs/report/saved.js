// A report's source of pages: the data in its own file.
const source = (() => {
  const PAGE = 25, FIRST = 4;
  const data = JSON.parse(document.getElementById("data").textContent);
  const folded = (words) => words.normalize("NFKD").replace(/[\p{M}.'’]/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim().toLowerCase();
  const facts = new Map(data.facts.map((fact) => [fact.id, fact]));
  const entities = new Map(data.entities.map((each) => [each.id, { ...each, names: [each.name, ...each.aliases, ...each.otherNames].map(folded) }]));
  const held = (ids) => ids.map((id) => facts.get(id)).filter(Boolean);
  const about = (id) => data.facts.filter((fact) => fact.head.id === id || fact.tail.id === id);
  const page = (items, after, size = PAGE) => ({ items: items.slice(+after, +after + size), next: items.length > +after + size && +after + size });
  const isPart = facts.size < data.sizes.facts;

  const kept = document.getElementById("saved");
  kept.remove();
  fill(document.getElementById("status"), kept.querySelector("#saved-pending"));
  for (const name of ["quality", "refused"]) {
    const section = kept.querySelector(`#saved-${name}`);
    pages[name] = () => section;
  }

  return {
    overview: () => ({ ...data, main: data.main.map((id) => entities.get(id)).filter(Boolean), drawn: held(data.drawn) }),
    facts: ({ relation, entity, side, after }) =>
      page(data.facts.filter((fact) => fact.relation === relation && (!entity || fact[side].id === entity)), after),
    sentences: () => ({ items: [] }),
    timeline: ({ id }) => ({ items: about(id), chosenFrom: about(id).length < entities.get(id).facts && about(id).length }),
    conflicts: ({ after }) => page(data.conflicts.map((each) => ({ ...each, facts: held(each.facts) })), after),
    fact: ({ id }) => facts.has(id) && {
      fact: facts.get(id),
      rivals: held(data.conflicts.filter((each) => each.facts.includes(id)).flatMap((each) => each.facts)).filter((fact) => fact.id !== id),
      endings: [],
    },
    entity({ id }) {
      const groups = ["head", "tail"].flatMap((side) => {
        const own = about(id).filter((fact) => fact[side].id === id);
        return [...new Set(own.map((fact) => fact.relation))].sort().map((relation) => {
          const items = own.filter((fact) => fact.relation === relation);
          return { relation, side, count: items.length, ...page(items, 0, FIRST) };
        });
      });
      return entities.has(id) && { entity: entities.get(id), groups };
    },
    async entities({ text: words, limit }) {
      const wanted = folded(words), parts = wanted.split(" ");
      const fit = ({ names }) => (names.includes(wanted) ? 3
        : names.some((name) => parts.every((part) => ` ${name}`.includes(` ${part}`))) ? 2 : +names.some((name) => name.includes(wanted)));
      return [...entities.values()].map((each) => [wanted && fit(each), each]).filter(([fits]) => fits)
        .sort(([one, a], [other, b]) => other - one || b.facts - a.facts || b.documents - a.documents).slice(0, limit).map(([, each]) => each);
    },
    limits(relation) {
      const all = relation ? new Map(data.relations).get(relation) : data.sizes.facts;
      const own = data.facts.filter((fact) => !relation || fact.relation === relation).length;
      return own < all && aside(`This report holds ${number(own)} of the ${number(all)} facts: the best of each relation, and those of the main entities and the conflicts. `,
        code("kbbuilder serve"), " shows them all.");
    },
    conflictLimits: () => data.conflicts.length < data.allConflicts &&
      [`These are ${data.conflicts.length} of ${number(data.allConflicts)}; `, code("kbbuilder facts --conflicts"), " lists them all."],
    noMatch: () => empty(`No entity in this report has that name. It holds ${number(entities.size)} of ${counted(data.sizes.entities, "entity", "entities")}: those in its facts, and the most mentioned names.`),
    whyNoFact: `The fact that this link names is not in this report. It may have been rejected, or removed with its document${isPart ? ", or left out for lack of room" : ""}.`,
    whyNoEntity: "The entity that this link names is not in this report. It may have been merged into another, removed with its documents, or left out for lack of room.",
  };
})();
