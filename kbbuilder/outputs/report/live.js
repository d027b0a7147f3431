// The source of pages under `serve`: its server. Addresses are relative to the page's own, which holds the token.
const POLL_MILLISECONDS = 1500, IDLE_POLL_MILLISECONDS = 15000;

async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is kbbuilder serve still running?");
  });
  const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(body.error);
  return body;
}
const post = (name, fields) =>
  request(`do/${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) });

const source = {
  isLive: true,
  noMatch: () => empty("Nothing in the knowledge base matches."),
  whyNoFact: ["The fact that this link names is no longer in the knowledge base. Its sentences may have been rejected or removed, or one of its entities merged into another. ",
    html("a", { href: "#changes" }, "See the changes"), "."],
  whyNoEntity: "The entity that this link names is no longer in the knowledge base. Its documents may have been removed, or its split undone.",
};
for (const name of ["state", "overview", "entity", "entities", "facts", "fact", "sentences", "timeline", "remarks", "conflicts", "ask",
  "documents", "document", "relations", "decisions", "judged", "answers"]) {
  source[name] = (options = {}) => request(`get/${name}${queryOf(options)}`);
}

// Says when facts are on their way, and shows the page again once those of a large change have come.
async function watch(wasWorking) {
  clearTimeout(watch.timer);
  const state = await source.state().catch(() => ({}));
  const notice = state.failure ? `A change is saved, but its facts could not follow: ${state.failure}`
    : state.working ? "Your change is saved. Its facts are following…"
    : state.pending && "Some documents are pending. Their facts come with the build that is running, or with the next kbbuilder extract.";
  const status = document.getElementById("status");
  if (status.textContent !== (notice || "")) fill(status, notice && html("p", { class: "notice" }, notice));
  if (wasWorking && !state.working && !document.querySelector("dialog")) show({ inPlace: true });
  clearTimeout(watch.timer);
  watch.timer = setTimeout(watch, state.working ? POLL_MILLISECONDS : IDLE_POLL_MILLISECONDS, state.working);
}
watch();

function documentRow(each) {
  return html("a", { class: "row", href: address("document", each.id) }, text(titleOf(each)), html("span", { class: "aside" }, each.date));
}
const documentList = async (entity) => html("div", { class: "sheet rows" },
  await growing("documents", (after) => source.documents({ entity, after }), documentRow, { nothing: empty("There are no documents yet.") }));

pages.documents = async () => [heading("Documents"), aside("To find one by its words, use the search box."), await documentList()];

async function remarksTab(entity) {
  const seen = new Set();
  function remark({ words, quotation, canRelate }) {
    const sentence = quotation.pieces.map(([piece]) => piece).join(""), key = words?.join() ?? sentence;
    if (seen.has(key)) return null;
    seen.add(key).add(sentence);
    const add = () => addFact(quotation.source.id, quotation.head.join(), quotation.tail.join());
    return html("article", { class: "remark" },
      words && html("h3", {}, text(words[0]), " ", html("bdi", { class: "relation" }, words[1]), " ", text(words[2])),
      quoted(quotation, canRelate && button("add as a fact", add, { class: "link" })));
  }
  return [
    aside("Where the text joins it to something else by no relation that is believed."),
    sheet(await growing("remarks", (after) => source.remarks({ id: entity.id, after }), remark, { nothing: empty("Nothing else is said of it.") })),
  ];
}

async function doubtsTab(entity) {
  const { groups } = await source.entity({ id: entity.id, believed: false });
  return [aside("These are not facts: their confidence is too low, or you rejected them. Confirm any that is true."),
    groups.length ? await grouped(entity, groups, false) : sheet(empty("There are none."))];
}

extras.tabs = { said: ["Also said", remarksTab], doubtful: ["Doubtful", doubtsTab], documents: ["Documents", (entity) => documentList(entity.id)] };
