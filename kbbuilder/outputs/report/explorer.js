
// Draws the graph and fills the panel beside it. What is chosen is in the address, so Back works.
// Users' text enters the page only as text nodes, or in copies of the cards that are already there.
const MAX_NEIGHBOURS = 24, MAX_LABELLED_EDGES = 28, MAX_NAME = 26, MAX_FOUND = 100, LARGE = 11;
const FAMILIES = { PERSON: "person", ORG: "organisation", GPE: "place", LOC: "place", FAC: "place", DATE: "value", ROLE: "value", KIND: "value" };
const LEGEND = { person: "person", organisation: "organisation", place: "place", value: "date or role", other: "other" };

const [graph, panel, search, back, caption, legend] =
  ["graph", "panel", "search", "back", "caption", "legend"].map((id) => document.getElementById(id));
const data = JSON.parse(document.getElementById("data").textContent);
const entities = new Map(Object.entries(data.entities).map(([id, entity]) => [id, { id, ...entity, held: [] }]));
const facts = new Map();
for (const [id, head, relation, tail, status, conflict] of data.facts) {
  const fact = { id, relation, status, conflict, ends: [entities.get(head), entities.get(tail)] };
  facts.set(id, fact);
  for (const entity of fact.ends) entity.held.push(fact);
}
const overview = data.overview.map((id) => facts.get(id));
const ruler = document.createElement("canvas").getContext("2d");
const welcome = [...panel.children];
let drawn = { facts: [], shapes: new Map() }, chosen;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS(graph.namespaceURI, tag), attributes, children);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const familyOf = (entity) => (Object.hasOwn(FAMILIES, entity.type) ? FAMILIES[entity.type] : "other");
const wording = (fact) => fact.relation + (fact.status === "current" ? "" : ` (${fact.status})`);

function shortened(text) {
  const characters = [...text];
  return characters.length > MAX_NAME ? characters.slice(0, MAX_NAME - 1).join("") + "…" : text;
}

function draw(shown, centre) {
  if (shown === drawn.facts) return;
  const width = Math.max(graph.clientWidth, 700), height = Math.max(graph.clientHeight, 560);
  const nodes = [...new Set(shown.flatMap((fact) => fact.ends))];
  const most = Math.max(8, ...nodes.map((node) => node.facts));
  for (const node of nodes) {
    node.radius = 5 + 11 * Math.sqrt(node.facts / most);
    ruler.font = `${node.radius > LARGE ? 600 : 400} 12px ${getComputedStyle(graph).fontFamily}`;
    node.width = Math.max(40, ruler.measureText(shortened(node.name)).width + 14);
    node.height = 2 * node.radius + 24;
  }
  if (centre) encircle(centre, nodes.filter((node) => node !== centre), width, height);
  else layOut(nodes, shown.map((fact) => fact.ends), width, height);
  const shapes = new Map([...shown.map((fact) => [fact, edgeOf(fact, shown)]), ...nodes.map((node) => [node, nodeOf(node)])]);
  for (const [item, shape] of shapes) {
    for (const event of ["mouseenter", "focus"]) shape.addEventListener(event, () => highlight(item));
    for (const event of ["mouseleave", "blur"]) shape.addEventListener(event, () => highlight(chosen));
  }
  graph.setAttribute("viewBox", `0 0 ${width} ${height}`);
  graph.classList.toggle("crowded", shown.length > MAX_LABELLED_EDGES);
  graph.replaceChildren(...shapes.values());
  drawn = { facts: shown, shapes };
  caption.textContent = `${nodes.length} entities, ${counted(shown.length, "fact")}`;
  back.hidden = shown === overview;
  explain(nodes, shown);
}

function nodeOf(node) {
  return svg("a", { href: `#entity-${node.id}`, class: `node${node.radius > LARGE ? " large" : ""}` },
    svg("title", {}, `${node.name} (${node.type}), ${counted(node.facts, "fact")}`),
    svg("circle", { cx: node.x, cy: node.y, r: node.radius, class: familyOf(node) }),
    svg("text", { x: node.x, y: node.y + (node.isTop ? -node.radius - 5 : node.radius + 13) }, shortened(node.name)));
}

// Facts between the same two entities bend away from each other.
function edgeOf(fact, shown) {
  const [head, tail] = fact.ends;
  const parallel = shown.filter((other) => other.ends.every((end) => fact.ends.includes(end)));
  const bend = (parallel.indexOf(fact) - (parallel.length - 1) / 2) * 34 * (head.id < tail.id ? 1 : -1);
  const angle = Math.atan2(tail.y - head.y, tail.x - head.x);
  const middle = (share) => [
    (head.x + tail.x) / 2 - share * bend * Math.sin(angle),
    (head.y + tail.y) / 2 + share * bend * Math.cos(angle),
  ];
  const control = middle(1), arrival = Math.atan2(tail.y - control[1], tail.x - control[0]);
  const tip = [tail.x - (tail.radius + 2) * Math.cos(arrival), tail.y - (tail.radius + 2) * Math.sin(arrival)];
  const d = `M${head.x},${head.y} Q${control} ${tip}`, degrees = (radians) => (radians * 180) / Math.PI;
  const upright = degrees(Math.cos(angle) < 0 ? angle + Math.PI : angle);
  return svg("a", { href: `#fact-${fact.id}`, class: `edge ${fact.status}${fact.conflict ? " conflict" : ""}` },
    svg("title", {}, `${head.name} ${wording(fact)} ${tail.name}`),
    svg("path", { d, class: "reach" }),
    svg("path", { d, class: "line" }),
    svg("path", { d: "M0 0L-8 3.5V-3.5Z", class: "arrow", transform: `translate(${tip}) rotate(${degrees(arrival)})` }),
    svg("text", { dy: -4, transform: `translate(${middle(0.5)}) rotate(${upright})` }, shortened(wording(fact))));
}

function explain(nodes, shown) {
  const key = (words, shape) => html("span", {}, svg("svg", {}, shape), words);
  const families = Object.keys(LEGEND).filter((family) => nodes.some((node) => familyOf(node) === family));
  const kinds = ["former", "inferred", "conflict"].filter((kind) => shown.some((fact) => fact.status === kind || fact[kind]));
  legend.replaceChildren(
    ...families.map((family) => key(LEGEND[family], svg("circle", { cx: 18, cy: 7, r: 5, class: family }))),
    ...kinds.map((kind) => key(kind, svg("g", { class: `edge ${kind}` }, svg("path", { d: "M1 7H24", class: "line" })))),
  );
}

function highlight(item) {
  const lit = drawn.facts.filter((fact) => fact === item || fact.ends.includes(item));
  const near = new Set(lit.flatMap((fact) => [fact, ...fact.ends]));
  for (const [each, shape] of drawn.shapes) {
    shape.classList.toggle("lit", near.has(each));
    shape.classList.toggle("faded", near.size > 0 && !near.has(each));
    shape.classList.toggle("chosen", each === chosen);
  }
}

// The overview if it is small and has all of an entity's facts, and else the entity with its first neighbours.
function drawAround(entity) {
  const isSmall = overview.length <= MAX_LABELLED_EDGES;
  if (isSmall && entity.held.every((fact) => overview.includes(fact))) return draw(overview);
  const near = new Set([...new Set(entity.held.flatMap((fact) => fact.ends))].slice(0, MAX_NEIGHBOURS + 1));
  const shown = entity.held.filter((fact) => fact.ends.every((end) => near.has(end)));
  draw(shown.sort((a, b) => a.relation.localeCompare(b.relation, "en")), entity);
}

function cardOf(fact) {
  const card = document.getElementById(`card-${fact.id}`).cloneNode(true);
  card.removeAttribute("id");
  return card;
}

function show(...elements) {
  panel.replaceChildren(...elements);
  panel.scrollTop = 0;
}

function follow() {
  const [kind, id] = location.hash.slice(1).split("-");
  const entity = kind === "entity" && entities.get(id), fact = kind === "fact" && facts.get(id);
  if (!entity && !fact && drawn.facts.length && !["", "overview"].includes(kind)) return;
  chosen = entity || fact;
  search.value = "";
  if (entity) {
    const part = entity.held.length < entity.facts ? `, of which this report holds ${entity.held.length}` : "";
    drawAround(entity);
    show(html("h3", { dir: "auto" }, entity.name), html("p", { class: "aside" }, `${entity.type} · ${counted(entity.facts, "fact")}${part}`),
      ...entity.held.map(cardOf));
  } else if (fact) {
    if (!drawn.shapes.has(fact)) draw(overview.includes(fact) ? overview : [fact]);
    show(html("h3", {}, "Evidence"), cardOf(fact));
  } else {
    draw(overview);
    show(...welcome);
  }
  highlight(chosen);
  if (chosen && graph.getBoundingClientRect().top < 0) document.getElementById("explorer").scrollIntoView();
}

function find() {
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = folded(search.value.trim());
  if (!wanted) return show(...welcome);
  const found = [...entities.values()].filter((entity) => folded(entity.name).includes(wanted));
  const lines = found.sort((a, b) => b.facts - a.facts).slice(0, MAX_FOUND).map((entity) =>
    html("li", {}, html("a", { href: `#entity-${entity.id}`, dir: "auto" }, entity.name), html("span", {}, entity.facts.toLocaleString("en"))));
  show(html("h3", {}, "Entities"), html("p", { class: "aside" }, `${found.length.toLocaleString("en")} in this report`),
    html("ol", { class: "entities" }, ...lines));
}

search.addEventListener("input", find);
search.addEventListener("keydown", (event) => event.key === "Enter" && panel.querySelector(".entities a")?.click());
graph.addEventListener("click", (event) => event.target === graph && drawn.facts === overview && chosen && (location.hash = "overview"));
// A link to what is already chosen changes no address, but should still bring it into view.
document.addEventListener("click", (event) => event.target.closest("a")?.getAttribute("href") === location.hash && follow());
window.addEventListener("hashchange", follow);
follow();
