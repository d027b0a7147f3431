// Draws some facts. It is a picture of links that the page lists as well, so the keyboard passes it by.
const MAX_LABELLED_EDGES = 28, LARGE = 11, AREA_PER_NODE = 10000;
const LEGEND = { person: "person", organisation: "organisation", place: "place", value: "date or role", other: "other" };
const MARKS = ["former", "inferred", "conflict"];
const ruler = document.createElement("canvas").getContext("2d");

// The first of the facts that there is room for, around `centre` if that is an entity's id.
// Where they are many, two entities get one arrow at most.
function drawing(facts, centre) {
  const canvas = svg("svg", { class: "graph", role: "img", "aria-label": "The entities, and the facts between them" });
  const legend = html("figcaption", { class: "legend" });
  let width;
  new ResizeObserver(() => {
    if (!canvas.clientWidth || canvas.clientWidth === width) return;
    width = canvas.clientWidth;
    draw(canvas, legend, facts, centre);
  }).observe(canvas);
  return html("figure", { class: `sheet drawing${centre ? " around" : ""}` }, canvas, legend);
}

function draw(canvas, legend, facts, centre) {
  const width = canvas.clientWidth, height = canvas.clientHeight;
  const room = Math.floor((width * height) / AREA_PER_NODE / (centre ? 1.6 : 1)), byId = new Map(), edges = [];
  const isCrowded = facts.length > MAX_LABELLED_EDGES, longest = width < 600 && facts.length > 8 ? 18 : 26;
  for (const fact of facts) {
    const fresh = [fact.head, fact.tail].filter((end) => !byId.has(end.id));
    const isJoined = !fresh.length && edges.some(({ ends }) => ends.every(({ id }) => id === fact.head.id || id === fact.tail.id));
    if (byId.size + fresh.length > room || (isJoined && isCrowded)) continue;
    for (const end of fresh) byId.set(end.id, { ...end, label: shortened(end.name, longest), degree: 0 });
    edges.push({ fact, ends: [byId.get(fact.head.id), byId.get(fact.tail.id)] });
    for (const end of edges.at(-1).ends) end.degree += 1;
  }
  const nodes = [...byId.values()], most = Math.max(8, ...nodes.map((node) => node.degree));
  for (const node of nodes) {
    node.radius = 4 + 11 * Math.sqrt(node.degree / most);
    ruler.font = `${node.radius > LARGE ? 600 : 400} 12px ${getComputedStyle(canvas).fontFamily}`;
    node.width = Math.max(40, ruler.measureText(node.label).width + 14);
    node.height = 2 * node.radius + 24;
  }
  if (centre) encircle(byId.get(centre), nodes.filter((node) => node.id !== centre), width, height);
  else layOut(nodes, edges.map((edge) => edge.ends), width, height);
  const shapes = new Map([...edges.map((edge) => [edge, edgeOf(edge, edges)]), ...nodes.map((node) => [node, nodeOf(node)])]);
  function highlight(item) {
    const near = new Set(edges.filter((edge) => edge === item || edge.ends.includes(item)).flatMap((edge) => [edge, ...edge.ends]));
    for (const [each, shape] of shapes) {
      shape.classList.toggle("lit", near.has(each));
      shape.classList.toggle("faded", near.size > 0 && !near.has(each));
    }
  }
  for (const [item, shape] of shapes) filled(shape, { mouseenter: () => highlight(item), mouseleave: () => highlight() }, []);
  canvas.classList.toggle("crowded", edges.length > MAX_LABELLED_EDGES || (!centre && width < 600));
  fill(canvas, [...shapes.values()]);
  const line = (mark) => svg("svg", {}, svg("g", { class: `edge ${mark}` }, svg("path", { d: "M1 6H24", class: "line" })));
  fill(legend,
    Object.entries(LEGEND).filter(([family]) => nodes.some((node) => familyOf(node.type) === family))
      .map(([family, words]) => html("span", {}, html("span", { class: `dot ${family}` }), words)),
    MARKS.filter((mark) => edges.some((edge) => edge.fact[mark])).map((mark) => html("span", {}, line(mark), mark)));
}

function shortened(words, most) {
  const characters = [...words];
  return characters.length > most ? characters.slice(0, most - 1).join("") + "…" : words;
}

function nodeOf(node) {
  return svg("a", { href: address("entity", node.id), tabindex: -1, class: `node${node.radius > LARGE ? " large" : ""}` },
    svg("title", {}, `${node.name}, ${typeWords(node.type)}`),
    svg("circle", { cx: node.x, cy: node.y, r: node.radius, class: familyOf(node.type) }),
    svg("text", { x: node.x, y: node.y + (node.isTop ? -node.radius - 5 : node.radius + 13) }, node.label));
}

// Facts between the same two entities bend away from each other.
function edgeOf(edge, edges) {
  const { fact, ends: [head, tail] } = edge;
  const parallel = edges.filter((other) => other.ends.every((end) => edge.ends.includes(end)));
  const bend = (parallel.indexOf(edge) - (parallel.length - 1) / 2) * 34 * (head.id < tail.id ? 1 : -1);
  const angle = Math.atan2(tail.y - head.y, tail.x - head.x);
  const middle = (share) => [
    (head.x + tail.x) / 2 - share * bend * Math.sin(angle),
    (head.y + tail.y) / 2 + share * bend * Math.cos(angle),
  ];
  const control = middle(1), arrival = Math.atan2(tail.y - control[1], tail.x - control[0]);
  const tip = [tail.x - (tail.radius + 2) * Math.cos(arrival), tail.y - (tail.radius + 2) * Math.sin(arrival)];
  const d = `M${head.x},${head.y} Q${control} ${tip}`, degrees = (radians) => (radians * 180) / Math.PI;
  const upright = degrees(Math.cos(angle) < 0 ? angle + Math.PI : angle), marks = MARKS.filter((mark) => fact[mark]);
  return svg("a", { href: address("fact", fact.id), tabindex: -1, class: ["edge", ...marks].join(" ") },
    svg("title", {}, [claimOf(fact), ...marks].join(", ")),
    svg("path", { d, class: "reach" }),
    svg("path", { d, class: "line" }),
    svg("path", { d: "M0 0L-8 3.5V-3.5Z", class: "arrow", transform: `translate(${tip}) rotate(${degrees(arrival)})` }),
    svg("text", { dy: -4, transform: `translate(${middle(0.5)}) rotate(${upright})` }, shortened(inWords(fact.relation), 26)));
}
