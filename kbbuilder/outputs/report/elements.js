// Building blocks. Users' text enters the page only through these, as text nodes and as values of attributes.
const FAMILIES = { PERSON: "person", ORG: "organisation", GPE: "place", LOC: "place", FAC: "place", DATE: "value", ROLE: "value", KIND: "value" };
const TYPE_WORDS = { ORG: "organisation", GPE: "place", LOC: "location", FAC: "facility", NORP: "group", MISC: "untyped name" };

// What `serve` adds to the pages that it shares with a report.
const extras = { fact: () => null, quotation: () => null, entity: () => null, tabs: {} };
const pages = {};

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const fill = (element, ...children) => element.replaceChildren(...children.flat(Infinity).filter(Boolean));
const text = (words) => html("bdi", {}, words);
const code = (words) => html("code", {}, words);
const aside = (...children) => html("p", { class: "aside" }, children);
const empty = (...children) => html("p", { class: "empty" }, children);
const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);
const joined = (items, between = " · ") => items.filter(Boolean).flatMap((item, place) => (place ? [between, item] : [item]));

const number = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const inWords = (relation) => relation.replaceAll("_", " ");
const familyOf = (type) => (Object.hasOwn(FAMILIES, type) ? FAMILIES[type] : "other");
const typeWords = (type) => (Object.hasOwn(TYPE_WORDS, type) ? TYPE_WORDS[type] : inWords(type).toLowerCase());
const dot = (type) => html("span", { class: `dot ${familyOf(type)}` });
const entityLink = (entity, role) => html("a", { href: address("entity", entity.id), class: role }, text(entity.name));

function queryOf(options) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value !== undefined && value !== null && value !== ""));
  return query.size ? `?${query}` : "";
}
const address = (page, id, options = {}) => `#${page}${id ? `-${encodeURIComponent(id)}` : ""}${queryOf(options)}`;

// What the browser's history keeps of a page, so that Back and reloading return to the same place.
const remembered = () => history.state ?? {};
const remember = (more) => history.replaceState({ ...remembered(), ...more }, "");

// A list that grows a page at a time, and comes back as long as it was left. `load` gives { items, next }.
async function growing(key, load, render, { first, label = "Show more", nothing } = {}) {
  const list = html("div", { class: "list" }), more = button(label, grow, { class: "more" });
  const box = html("div", {}, list, more);
  let next = "", loaded = 0;
  async function add() {
    const page = (!loaded && first) || (await load(next));
    filled(list, {}, await Promise.all(page.items.map(render)));
    next = page.next;
    loaded += 1;
    if (next) return;
    more.remove();
    if (!list.children.length) fill(box, nothing);
  }
  async function grow() {
    const before = list.children.length;
    more.disabled = true;
    try {
      await add();
      if (box.isConnected) remember({ [key]: loaded });
      more.disabled = false;
      (list.children[before]?.querySelector("a, button") ?? more).focus({ preventScroll: true });
    } catch (error) {
      more.disabled = false;
      fill(more, `${error.message} Try again`);
    }
  }
  const wanted = remembered()[key] ?? 1;
  do await add();
  while (next && loaded < wanted);
  return box;
}
