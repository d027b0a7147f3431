// The search box. Its suggestions lie right under it, and the arrow keys choose among them.
const SUGGESTED = 8, FOUND = 50;

// `choicesFor` gives, for a text, links or buttons. Enter clicks the one that is chosen, at first the first.
function searchBox(label, choicesFor) {
  const id = `choices-${(searchBox.made = (searchBox.made ?? 0) + 1)}`;
  const list = html("div", { id, class: "choices sheet rows", role: "listbox", "aria-label": label, hidden: true, mousedown: (event) => event.preventDefault() });
  const input = html("input", {
    type: "search", placeholder: label, "aria-label": label, autocomplete: "off", spellcheck: "false", maxlength: 500,
    role: "combobox", "aria-controls": id, "aria-expanded": "false", input: update, focus: update, blur: () => show(false), keydown,
  });
  let listed = "", isBusy = false, chosen = 0, settled = Promise.resolve();
  const choices = () => [...list.querySelectorAll("[role=option]")];
  function show(isOpen) {
    list.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
  }
  function choose(place) {
    chosen = (place + choices().length) % choices().length || 0;
    choices().forEach((each, at) => each.setAttribute("aria-selected", at === chosen));
    input.setAttribute("aria-activedescendant", `${id}-${chosen}`);
    choices()[chosen]?.scrollIntoView({ block: "nearest" });
  }
  // One request at a time, so that fast typing queues nothing up.
  async function catchUp() {
    isBusy = true;
    while (listed !== input.value.trim()) {
      listed = input.value.trim();
      fill(list, listed && (await choicesFor(listed).catch((error) => empty(error.message))));
    }
    isBusy = false;
    list.querySelectorAll("a, button").forEach((each, at) => filled(each, { id: `${id}-${at}`, role: "option", tabindex: -1 }, []));
    show(Boolean(listed) && document.activeElement === input);
    choose(0);
  }
  function update() {
    if (!isBusy) settled = catchUp();
  }
  async function keydown(event) {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    await settled;
    if (event.key === "Enter") choices()[chosen]?.click();
    else choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
  }
  list.addEventListener("click", (event) => {
    if (!event.target.closest("[role=option]")) return;
    input.value = "";
    update();
    input.blur();
  });
  return html("div", { class: "search" }, input, list);
}

async function suggestions(words) {
  const found = await source.entities({ text: words, limit: SUGGESTED });
  const all = html("a", { class: "row further", href: address("search", words) }, html("span", {}, source.isLive ? "Ask or search for “" : "All matches for “", text(words), "”"));
  if (!found.length && !source.isLive) return source.noMatch();
  const rows = found.map((entity) => entityRow(entity));
  return words.endsWith("?") ? [all, rows] : [rows, all];
}

pages.search = async (words) => {
  const [found, answer] = await Promise.all([source.entities({ text: words, limit: FOUND }), source.ask?.({ question: words })]);
  const passage = (each) => html("blockquote", { class: "passage" }, html("p", { dir: "auto" }, each.text),
    citation(each.source, { at: each.start }, each.via.length && ["through ", joined(each.via.map(text), " → ")]));
  const parts = [
    found.length && [html("h2", {}, found.length === FOUND ? `The first ${FOUND} entities` : "Entities"), html("div", { class: "sheet rows" }, found.map((entity) => entityRow(entity)))],
    answer?.facts.length && [html("h2", {}, "Facts"), sheet(await cards(answer.facts))],
    answer?.passages.length && [html("h2", {}, "Passages"), html("div", { class: "sheet list" }, answer.passages.map(passage))],
  ];
  return [heading(text(words)), parts.some(Boolean) ? parts : sheet(source.noMatch())];
};
