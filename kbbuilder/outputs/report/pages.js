// The pages that a report and `serve` share. Each takes the id and the options in its address, and gives its elements.
const sheet = (...children) => html("div", { class: "sheet" }, children);
const heading = (...children) => html("h1", {}, children);
const missing = (what, ...why) => [heading(`No such ${what}`), sheet(empty(why))];
const MAX_MAIN = 14;

pages.overview = pages.explorer = pages.relations = async () => {
  const { sizes, relations, main, drawn, estimated = {} } = await source.overview();
  const figure = (count, isRough) => (isRough ? `≈ ${number(Number(count.toPrecision(2)))}` : number(count));
  const most = Math.max(...relations.map(([, count]) => count));
  const bar = (count) => svg("svg", { class: "bar", "aria-hidden": "true" },
    svg("rect", { width: `${Math.max(1, (100 * count) / most)}%`, height: "100%", rx: 2 }));
  const top = html("div", { class: "top" }, heading("Overview"), html("dl", {}, ["documents", "entities", "facts"].map((name) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, figure(sizes[name], estimated[name]))))));
  if (!relations.length) {
    return [top, sheet(empty("There are no facts yet. ", code("kbbuilder build PATH"), " reads documents, and ",
      code("kbbuilder status"), " says why an extractor is idle."))];
  }
  return [
    top,
    html("div", { class: "columns wide" }, drawing(drawn),
      html("section", { class: "sheet rows" }, html("h2", {}, "Most facts"),
        main.slice(0, MAX_MAIN).map((entity) => entityRow(entity, figure(entity.facts, estimated.degrees))))),
    html("h2", { id: "relations" }, "Facts per relation"),
    source.limits?.(),
    html("div", { class: "sheet rows relations" }, relations.map(([name, count, isRough]) =>
      html("a", { class: "row", href: address("relation", name) }, text(inWords(name)), bar(count), html("span", { class: "aside" }, figure(count, isRough))))),
  ];
};

pages.relation = async (relation) => [
  heading(text(inWords(relation))),
  aside("The best facts come first."),
  source.limits?.(relation),
  sheet(await growing("facts", (after) => source.facts({ relation, after }), card, { nothing: empty("This relation has no facts.") })),
];

pages.fact = async (id) => {
  const found = await source.fact({ id });
  if (!found) return missing("fact", source.whyNoFact);
  const { fact, rivals, endings } = found;
  const related = async (title, facts) => facts.length && [html("h2", {}, title), sheet(await cards(facts))];
  return [
    html("article", { class: "sheet fact whole", tabindex: -1, "data-fact": id }, headline(fact, "h1"), grounds(fact), await sentencesOf(fact)),
    await related("It conflicts with", rivals),
    await related("What shows that it has ended", endings),
  ];
};

pages.entity = async (id, { tab = "facts", relation }) => {
  const found = await source.entity({ id });
  if (!found) return missing("entity", source.whyNoEntity);
  const { entity, groups } = found;
  const tabs = { facts: ["Facts", () => factsTab(entity, groups, relation)], timeline: ["Timeline", timelineTab], ...extras.tabs };
  const shown = Object.hasOwn(tabs, tab) ? tab : "facts";
  const inTurn = groups.flatMap((group) => group.items.map((fact, place) => [place, fact])).sort(([a], [b]) => a - b).map(([, fact]) => fact);
  return [
    html("div", { class: "top" },
      html("div", {}, heading(text(entity.name)), aside(dot(entity.type), joined([
        typeWords(entity.type), `in ${counted(entity.documents, "document")}`,
        entity.aliases.length && ["also ", joined(entity.aliases.slice(0, 8).map(text), ", "), entity.aliases.length > 8 && " …"]]))),
      extras.entity(entity)),
    html("div", { class: "columns" },
      html("div", {},
        html("nav", { class: "tabs", "aria-label": "About it" }, Object.entries(tabs).map(([name, [label]]) =>
          html("a", { href: address("entity", entity.id, { tab: name }), "aria-current": name === shown && "page" }, label))),
        await tabs[shown][1](entity)),
      inTurn.length && drawing(inTurn, entity.id)),
  ];
};

async function factsTab(entity, groups, chosen) {
  const held = groups.reduce((sum, group) => sum + group.count, 0), relations = new Map();
  for (const { relation, count, capped } of groups) {
    const [sum, wasCapped] = relations.get(relation) ?? [0, false];
    relations.set(relation, [sum + count, wasCapped || capped]);
  }
  const chip = (relation, ...label) =>
    html("a", { href: address("entity", entity.id, { relation }), "aria-current": relation === chosen && "true" }, label);
  const shown = groups.filter((group) => !chosen || group.relation === chosen);
  const partly = entity.facts > held && aside(`This report holds ${number(held)} of its ${counted(entity.facts, "fact")}.`);
  return [
    partly,
    (chosen || (held > 12 && relations.size > 1)) && html("div", { class: "chips" }, chip(undefined, "all"),
      [...relations].map(([name, [count, capped]]) => chip(name, text(inWords(name)), " ", html("small", {}, number(count), capped && "+")))),
    shown.length ? await grouped(entity, shown, true) : !partly && sheet(empty(chosen ? "It has no such facts."
      : "It has no facts. It is mentioned, but nothing that is said of it was read as a known relation with enough confidence.")),
  ];
}

async function grouped(entity, groups, believed) {
  return html("div", { class: "sheet list" }, await Promise.all(groups.map(({ relation, side, ...first }) => {
    const load = (after) => source.facts({ relation, side, entity: entity.id, believed, after });
    const label = `More of “${inWords(relation)}” (${number(first.count)}${first.capped ? "+" : ""})`;
    return growing(`${relation} ${side}`, load, card, { first, label });
  })));
}

async function timelineTab(entity) {
  const { items, chosenFrom } = await source.timeline({ id: entity.id });
  const dated = items.filter((fact) => fact.date ?? fact.reported), when = (fact) => fact.date ?? fact.reported;
  dated.sort((a, b) => when(a).localeCompare(when(b), "en"));
  const entry = async (fact) => html("div", { class: "dated" },
    html("time", {}, when(fact), !fact.date && html("small", {}, "first reported")), await card(fact));
  return [
    chosenFrom && aside(`Chosen from its ${number(chosenFrom)} best facts. `, code("kbbuilder timeline"), " lists them all."),
    dated.length ? html("div", { class: "sheet list" }, await Promise.all(dated.map(entry))) : sheet(empty("None of its facts has a date.")),
  ];
}

pages.conflicts = async () => {
  const seen = new Set();
  async function contest({ facts, rivals }) {
    const key = facts.map((fact) => fact.id).sort().join();
    if (seen.has(key)) return null;
    seen.add(key);
    return html("section", { class: "sheet contest" }, await cards(facts), rivals > facts.length && empty(`And ${number(rivals - facts.length)} more.`));
  }
  return [
    heading("Conflicts"),
    aside("Facts conflict when a relation has one holder at a time, and the documents give several at once. ", source.conflictLimits?.()),
    await growing("conflicts", (after) => source.conflicts({ after }), contest, { label: "Look further", nothing: sheet(empty("No facts conflict.")) }),
  ];
};
