// The controls that change the knowledge base. Each change is followed by a line that says what it did, and undoes it.
const toast = document.getElementById("toast");
let isChanging = false;

function say(words, ...controls) {
  fill(toast, html("div", {}, text(words), controls, button("×", () => fill(toast), { "aria-label": "Dismiss" })));
}

// Throws what the server refuses. A change that leaves another entity in this one's place leads to that one's page.
async function change(name, fields) {
  if (isChanging) return;
  isChanging = true;
  document.body.classList.add("changing");
  try {
    const done = await post(name, fields), { page, id } = route();
    document.querySelector("dialog")?.close();
    say(done.summary, done.undo && button("Undo", () => attempt("undo", { change: done.undo }), { "aria-keyshortcuts": "u", title: "Undo (u)" }));
    if (page === "entity" && done.entity && done.entity !== id) location.hash = address("entity", done.entity);
    else await show({ inPlace: true });
    watch(done.working);
  } finally {
    isChanging = false;
    document.body.classList.remove("changing");
  }
}
const attempt = (name, fields) => change(name, fields).catch((error) => say(error.message));

// A dialog with one form. `submit` may throw, and the form then stays open with the reason.
function dialog(title, fields, action, submit) {
  const fault = html("p", { class: "fault", role: "alert" });
  const form = html("form", {
    async submit(event) {
      event.preventDefault();
      try {
        await submit(new FormData(form));
      } catch (error) {
        fill(fault, error.message);
      }
    },
  }, html("h2", { id: "dialog-title" }, title), fields, fault,
    html("div", { class: "actions" }, button("Cancel", () => box.close()), action && html("button", { class: "primary" }, action)));
  const box = html("dialog", { "aria-labelledby": "dialog-title", close: () => box.remove() }, form);
  document.body.append(box);
  box.showModal();
  return box;
}
const field = (label, input) => html("label", { class: "field" }, label, input);
const option = (type, name, value, label, attributes = {}) =>
  html("label", { class: "option" }, html("input", { type, name, value, ...attributes }), html("span", {}, label));

extras.fact = (fact) => {
  const judge = (label, key, holds) => button(label, () => attempt("judge", { fact: fact.id, holds }),
    { "aria-keyshortcuts": key, title: `${label} (${key})`, "aria-label": `${label}: ${claimOf(fact)}`, class: label.toLowerCase() });
  const isJudged = fact.confirmed || fact.rejected;
  return html("span", { class: "actions" }, isJudged ? judge("Undo", "u", null) : [judge("Confirm", "y", true), judge("Reject", "n", false)]);
};

extras.quotation = (fact, { source: from, head, tail }) => from.id && fact.support > 1 &&
  button("does not say so", () => attempt("label", { document: from.id, head: head.join(), tail: tail.join(), relation: fact.relation, holds: false }),
    { class: "link", title: "Reject this sentence alone" });

extras.entity = (entity) => html("div", { class: "actions" },
  button("Rename", () => rename(entity), { "data-focus": true }),
  familyOf(entity.type) !== "value" && button("Change type", () => retype(entity), { "data-focus": true }),
  button("Merge", () => merge(entity), { "data-focus": true }),
  entity.documents > 1 && button("Split", () => split(entity), { "data-focus": true }));

function rename(entity) {
  const input = html("input", { name: "name", value: entity.name, required: true, autocomplete: "off" });
  dialog(["Rename ", text(entity.name)], [field("Name", input), aside("The old name stays as an alias.")], "Rename",
    (form) => change("rename", { entity: entity.id, name: form.get("name") }));
  input.select();
}

async function retype(entity) {
  const { types } = await source.state();
  const select = html("select", { name: "type" }, [...new Set([...types, entity.type])].map((type) =>
    html("option", { value: type, selected: type === entity.type }, `${typeWords(type)} (${type})`)));
  dialog(["Change the type of ", text(entity.name)], [field("Type", select), aside("It loses and gains the facts that depend on its type.")], "Change",
    (form) => change("retype", { entity: entity.id, type: form.get("type") }));
}

function merge(entity) {
  const plan = html("div", {});
  function choose(other) {
    const way = (one, into, checked) => option("radio", "way", `${one.id} ${into.id}`,
      ["Keep ", html("b", {}, text(into.name)), ` (${typeWords(into.type)}, ${counted(into.documents, "document")})`], { checked });
    fill(plan, way(entity, other, other.documents >= entity.documents), way(other, entity, other.documents < entity.documents));
    setTimeout(() => plan.querySelector(":checked").focus());
  }
  const box = searchBox("Find the other entity", async (words) => {
    const found = (await source.entities({ text: words, limit: SUGGESTED })).filter((other) => other.id !== entity.id);
    const row = (other) => button([...entityRow(other).children], () => choose(other), { class: "row" });
    return found.length ? found.map(row) : empty("No other entity has that name.");
  });
  dialog(["Merge ", text(entity.name), " with…"], [box, plan], "Merge", (form) => {
    if (!form.has("way")) throw new Error("Find the entity that this one is the same as.");
    const [one, into] = form.get("way").split(" ");
    return change("merge", { entity: one, into });
  });
}

async function split(entity) {
  const row = (each) => option("checkbox", "documents", each.id, [text(titleOf(each)), " ",
    html("a", { href: address("document", each.id, { entity: entity.id }), target: "_blank", class: "aside" }, "read")]);
  const list = await growing("split", (after) => source.documents({ entity: entity.id, after }), row);
  dialog(["Split ", text(entity.name)], [
    aside("Choose the documents in which it is someone or something else."), html("div", { class: "options" }, list),
    field("Name of the new entity (optional)", html("input", { name: "name", autocomplete: "off" })),
  ], "Split", (form) => change("split", { entity: entity.id, documents: form.getAll("documents"), name: form.get("name").trim() || null }));
}

// `one` and `other` are the places of two mentions, as "start,end".
async function addFact(id, one, other) {
  let found;
  try {
    found = await source.relations({ document: id, one, other });
  } catch (error) {
    return say(error.message);
  }
  const { pieces, ends, choices } = found;
  const options = choices.map(({ relation, reverse }, place) => option("radio", "choice", String(place), claim(ends, relation, reverse), { required: true }));
  function narrow({ target }) {
    const wanted = inWords(target.value.trim().toLowerCase());
    options.forEach((each, place) => (each.hidden = !inWords(choices[place].relation.toLowerCase()).includes(wanted)));
    for (const each of options) each.control.checked = each === options.find((shown) => !shown.hidden);
  }
  dialog("What does this sentence state?", [
    html("blockquote", {}, html("p", { dir: "auto" }, marked(pieces))),
    choices.length > 6 && html("input", { type: "search", placeholder: "Narrow the relations", "aria-label": "Narrow the relations", input: narrow }),
    choices.length ? html("div", { class: "options" }, options) : empty("No relation is declared for these two types. If a type is wrong, change it on the entity's page."),
  ], choices.length && "Add the fact", (form) => {
    const { relation, head, tail } = choices[form.get("choice")];
    return change("label", { document: id, head, tail, relation, holds: true });
  });
}

function claim(ends, relation, reverse) {
  const [head, tail] = [html("bdi", { class: "head" }, ends[0]), html("bdi", { class: "tail" }, ends[1])];
  return [reverse ? tail : head, " ", html("bdi", { class: "relation" }, inWords(relation)), " ", reverse ? head : tail];
}

pages.changes = async () => {
  const row = (words, name, fields) => html("div", { class: "row" }, html("div", {}, words), button("Undo", () => attempt(name, fields), { "data-focus": true }));
  const verdict = (holds, yes, no) => html("span", { class: `tag ${holds ? "confirmed" : "rejected"}` }, holds ? yes : no);
  const lists = [
    ["Facts", "judged", (each) => row([verdict(each.holds, "confirmed", "rejected"), " ", html("a", { href: address("fact", each.id) }, text(each.claim))], "judge", { fact: each.id, holds: null })],
    ["Entities", "decisions", (each) => row(text(each.summary), "revoke", { decision: each.id })],
    ["Sentences", "answers", (each) => row([verdict(each.holds, "states", "does not state"), " ", claim(each.ends, each.relation),
      html("blockquote", {}, html("p", { dir: "auto" }, marked(each.pieces)))], "withdraw", { answer: each.id })],
  ];
  return [heading("Changes"), aside("What people have decided, here or with the commands. It outlasts every build."),
    await Promise.all(lists.map(async ([title, name, render]) => [html("h2", {}, title),
      html("div", { class: "sheet rows" }, await growing(name, (after) => source[name]({ after }), render, { nothing: empty("None.") }))]))];
};
