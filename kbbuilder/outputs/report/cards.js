// A fact with its sentences, and the other things that lists are made of.
const TAGS = ["former", "inferred", "conflict", "imported", "doubtful", "confirmed", "rejected"];

const claimOf = (fact) => `${fact.head.name} ${inWords(fact.relation)} ${fact.tail.name}`;
const marked = (pieces) => pieces.map(([words, role]) => (role ? html("mark", { class: role }, words) : words));
const titleOf = (from) => from.title ?? (from.name.startsWith("/") ? from.name.split("/").pop() : from.name);
const spanOf = (quotation) => ({ at: Math.min(quotation.head[0], quotation.tail[0]) });
const original = (from) => from.url && html("a", { href: from.url, target: "_blank", rel: "noopener noreferrer" }, "original");

function citation(from, place, ...more) {
  const name = html("bdi", { title: from.name }, titleOf(from));
  const where = from.id ? html("a", { href: address("document", from.id, place) }, name) : name;
  return html("cite", {}, joined([where, from.page && `page ${from.page}`, from.date && html("time", {}, from.date), original(from), ...more]));
}

const quoted = (quotation, ...more) =>
  html("blockquote", {}, html("p", { dir: "auto" }, marked(quotation.pieces)), citation(quotation.source, spanOf(quotation), ...more));

function headline(fact, tag = "h3") {
  return html("div", { class: "headline" },
    html(tag, {}, entityLink(fact.head, "head"), " ",
      html("a", { class: "relation", href: address("fact", fact.id) }, text(inWords(fact.relation))), " ", entityLink(fact.tail, "tail"),
      fact.qualifiers.map((words) => [" ", html("bdi", { class: "tag" }, words)]),
      TAGS.filter((name) => fact[name]).map((name) => [" ", html("span", { class: `tag ${name}` }, name)])),
    html("div", { class: "side" }, html("span", { class: "confidence", title: "Confidence" }, fact.confidence), extras.fact(fact)));
}

// Why a fact has no sentence of its own.
function grounds(fact) {
  if (fact.support) return null;
  if (fact.inferred && fact.quotations.length) return aside("No one sentence states it. It was inferred from:");
  return aside(fact.imported ? "One of the known facts. No sentence states it." : "No sentence states it.");
}

// Every sentence of a fact, a page at a time. The best, which the fact brings along, come first.
function sentencesOf(fact) {
  const seen = new Set(), wording = (quotation) => quotation.pieces.map(([words]) => words).join("");
  const render = (each) => !seen.has(wording(each)) && seen.add(wording(each)) && quoted(each, extras.quotation(fact, each));
  async function load(after) {
    const page = await source.sentences({ id: fact.id, after });
    return { ...page, items: after ? page.items : [...fact.quotations, ...page.items] };
  }
  if (!fact.support) return fact.quotations.map((each) => quoted(each));
  return growing(`sentences ${fact.id}`, load, render, { label: "Show more sentences" })
    .then((list) => [list, !source.isLive && fact.support > seen.size && aside(`The best of ${counted(fact.support, "sentence")}.`)]);
}

async function card(fact) {
  const key = `open ${fact.id}`, sentences = html("div", {});
  async function open() {
    remember({ [key]: true });
    fill(sentences, await sentencesOf(fact));
    article.focus({ preventScroll: true });
  }
  const more = fact.support > fact.first && button(`all ${counted(fact.support, "sentence")}`, open, { class: "link" });
  const best = fact.quotations.slice(0, fact.first);
  fill(sentences, remembered()[key] ? await sentencesOf(fact) : best.map((each) => quoted(each, each === best.at(-1) && more)));
  const article = html("article", { class: "fact", tabindex: -1, "data-fact": fact.id }, headline(fact), grounds(fact), sentences);
  return article;
}
const cards = async (facts) => html("div", { class: "list" }, await Promise.all(facts.map(card)));

function entityRow(entity, note = `${typeWords(entity.type)} · ${counted(entity.documents, "document")}`) {
  return html("a", { class: "row", href: address("entity", entity.id) },
    html("span", {}, dot(entity.type), text(entity.name)), html("span", { class: "aside" }, note));
}
