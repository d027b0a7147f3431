// A document with its mentions and facts. Choosing two mentions of one sentence adds a fact between them.
pages.document = async (id, { at, entity }) => {
  const found = await source.document({ id, at, entity });
  if (!found) return missing("document", "The document that this link names is no longer in the knowledge base.");
  const { from, blocks, mentions, facts, starts, page } = found;
  const shapes = mentions.map(() => []), bar = html("div", { class: "chosen-bar", role: "status" });
  const place = (index) => mentions[index].span.join();
  let first = null;

  function choose(index) {
    if (mentions[first]?.partners.includes(index)) {
      addFact(id, place(first), place(index));
      index = null;
    }
    first = index === first ? null : index;
    const mention = mentions[first];
    shapes.forEach((own, other) => own.forEach((shape) => {
      shape.setAttribute("aria-pressed", other === first);
      shape.classList.toggle("partner", Boolean(mention?.partners.includes(other)));
    }));
    fill(bar, mention && html("div", {}, html("span", {}, dot(mention.entity.type), entityLink(mention.entity), ` · ${typeWords(mention.entity.type)}`),
      html("span", { class: "aside" }, mention.partners.length ? "To add a fact, choose an outlined mention in the same sentence." : "Nothing else in its sentence can share a fact with it.")));
  }

  // The mentions are one stop for Tab, and the arrow keys move among them.
  function keydown(event) {
    const stops = shapes.map(([shape]) => shape).filter(Boolean), index = shapes.findIndex((own) => own.includes(event.target));
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (index < 0 || event.altKey || event.metaKey) return;
    if (step) stops[stops.indexOf(shapes[index][0]) + step]?.focus();
    else if (event.key === "Enter" || event.key === " ") choose(index);
    else if (event.key === "Escape") choose(null);
    else return;
    event.preventDefault();
  }
  function focusin({ target }) {
    if (!target.matches(".mention")) return;
    prose.querySelector(".mention[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  }

  function part([words, index]) {
    if (index === null) return words;
    const { entity: own, isName } = mentions[index];
    const shape = html("span", {
      class: `mention ${familyOf(own.type)}${isName ? " name" : ""}${own.id === entity ? " sought" : ""}`,
      role: "button", tabindex: -1, title: `${own.name}, ${typeWords(own.type)}`, "data-focus": true, click: () => choose(index),
    }, words);
    shapes[index].push(shape);
    return shape;
  }
  const sentences = blocks.map((block) => html("span", { class: [block.states && "states", block.isTarget && "target"].filter(Boolean).join(" ") }, block.parts.map(part)));
  const prose = html("div", { class: "sheet prose", dir: "auto", keydown, focusin }, sentences);
  (prose.querySelector(".target .mention") ?? prose.querySelector(".mention"))?.setAttribute("tabindex", 0);

  function entry({ fact, marks }) {
    const own = marks.flat().flatMap((index) => shapes[index]);
    const light = (isOn) => () => own.forEach((shape) => shape.classList.toggle("lit", isOn));
    return html("article", {
      class: "fact", tabindex: -1, "data-fact": fact.id, mouseenter: light(true), mouseleave: light(false), focusin: light(true), focusout: light(false),
      click: (event) => event.target.closest("a, button") || own[0]?.scrollIntoView({ block: "center" }),
    }, headline(fact));
  }
  const turn = (label, start) => start !== undefined && html("a", { href: address("document", id, { at: String(start), entity }) }, label);
  const pager = () => found.pages > 1 && html("nav", { class: "pager", "aria-label": "Parts" },
    joined([turn("← Previous", starts.previous), `Part ${number(page + 1)} of ${number(found.pages)}`, turn("Next →", starts.next)]));
  return [
    heading(text(titleOf(from))),
    aside(joined([from.name !== titleOf(from) && text(from.name), from.date, original(from)])),
    html("div", { class: "columns" },
      html("div", {}, pager(), prose, pager(), bar),
      html("section", { class: "beside" }, html("h2", {}, found.pages > 1 ? "Facts in this part" : "Facts"),
        aside("Is one missing? Choose its two mentions in the text."),
        facts.length && html("div", { class: "sheet list" }, facts.map(entry)))),
  ];
};
