// The review queue, with the keys of `kbbuilder review`.
const ANSWERS = [["y", "accept", "Yes"], ["n", "reject", "No"], ["r", "reverse", "The other way round"]];

pages.review = async (relation) => {
  const box = html("div", {}), fault = html("p", { class: "fault", role: "alert" });
  let isBusy = false;

  async function send(fields) {
    if (isBusy) return;
    isBusy = true;
    try {
      render(await post("review", { about: relation || null, ...fields }));
      box.querySelector(".question")?.focus({ preventScroll: true });
    } catch (error) {
      fill(fault, error.message);
    }
    isBusy = false;
  }

  function render({ question, answered, canUndo }) {
    const key = (letter, label, click, attributes) => button([html("kbd", {}, letter), label], click, { "aria-keyshortcuts": letter, ...attributes });
    const answer = (choice, more) => send({ question: question.key, choice, ...more });
    const undo = key("u", "Undo", () => send({ choice: "undo" }), { disabled: !canUndo });
    const tally = aside(`${counted(answered, "answer")} so far. Each is saved, and changes the facts at once. `, code("kbbuilder train"), " learns from them.");
    fill(fault);
    if (!question) {
      return fill(box, sheet(empty("Nothing is left to review.")), html("div", { class: "actions answers" }, undo, button("Look again", () => send({ choice: "restart" }))), fault, tally);
    }
    function relabel() {
      const options = question.alternatives.map((each, place) => option("radio", "choice", String(place), claim(question.ends, each.relation, each.reverse)));
      const asking = dialog("What does it state?", html("div", { class: "options" }, option("radio", "choice", "none", "No relation at all", { checked: true }), options), "Answer", (form) => {
        asking.close();
        return form.get("choice") === "none" ? answer("none") : answer("relabel", question.alternatives[form.get("choice")]);
      });
    }
    fill(box,
      html("section", { class: "sheet question", tabindex: -1 },
        html("blockquote", {}, html("p", { dir: "auto" }, marked(question.pieces)), citation(question.source, {}, question.confidence && `confidence ${question.confidence}`)),
        aside("Does this sentence state that"), html("h2", {}, claim(question.ends, question.relation), "?")),
      html("div", { class: "actions answers" },
        ANSWERS.filter(([, choice]) => choice !== "reverse" || question.isReversible).map(([letter, choice, label]) => key(letter, label, () => answer(choice))),
        key("l", "Another relation", relabel), key("s", "Skip", () => answer("skip")), undo),
      fault, tally);
  }

  const [{ relations }, first] = await Promise.all([source.state(), post("review", { about: relation || null })]);
  render(first);
  fill(toast);
  const select = html("select", { "aria-label": "Relation", change: () => (location.hash = address("review", select.value)) },
    html("option", { value: true }, "All relations"), relations.map((name) => html("option", { value: name, selected: name === relation }, inWords(name))));
  return [html("div", { class: "top" }, heading("Review"), select), box];
};
