// Shows the page that the address names, as in #entity-ID?tab=timeline, and keeps its place in the history.
const main = document.querySelector("main"), siteName = document.title;
let showing = 0, shownSubject, isShown = false, scrolling;

function route() {
  const [, page, id = "", query] = location.hash.match(/^#?([a-z]*)(?:-([^?]*))?(?:\?(.*))?$/s) ?? [, "unknown"];
  return { page: page || "overview", id: decodeURIComponent(id), options: Object.fromEntries(new URLSearchParams(query)) };
}

// With `inPlace`, the same page is read again, and the reader keeps their place and their focus.
async function show({ inPlace = false } = {}) {
  const turn = ++showing;
  let content, subject, page;
  main.setAttribute("aria-busy", "true");
  isShown = false;
  try {
    const { id, options, ...named } = route();
    page = named.page;
    subject = `${page} ${id}`;
    content = Object.hasOwn(pages, page) ? await pages[page](id, options) : missing("page", "This link names no page.");
  } catch (error) {
    content = [heading("That did not work"), sheet(empty(error.message, " ", button("Try again", () => show(), { class: "link" })))];
  }
  if (turn !== showing) return;
  const focusable = () => [...main.querySelectorAll(".fact, [data-focus]")];
  const active = document.activeElement, hadFocus = main.contains(active), top = scrollY;
  const place = focusable().indexOf(active.closest(".fact, [data-focus]")), fact = active.closest(".fact")?.dataset.fact;
  const isSameSubject = subject === shownSubject;
  fill(main, content);
  main.removeAttribute("aria-busy");
  shownSubject = subject;
  document.title = [page !== "overview" && main.querySelector("h1")?.textContent, siteName].filter(Boolean).join(" · ");
  for (const link of document.querySelectorAll("header nav a")) link.ariaCurrent = link.hash === `#${page}` ? "page" : null;
  const target = main.querySelector(page === "relations" ? "#relations" : ".target");
  if (inPlace || remembered().top !== undefined || !target) scrollTo(0, inPlace ? top : remembered().top ?? 0);
  else target.scrollIntoView({ block: "center" });
  if (inPlace && place >= 0) {
    (focusable().find((each) => fact && each.dataset.fact === fact) ?? focusable()[place] ?? focusable().at(-1) ?? main).focus({ preventScroll: true });
  } else if (inPlace ? hadFocus : turn > 1) {
    ((isSameSubject && main.querySelector("[aria-current]")) || main).focus({ preventScroll: true });
  }
  isShown = true;
}

function keepPlace() {
  clearTimeout(scrolling);
  if (isShown) remember({ top: scrollY });
}

function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea, dialog")) return;
  const facts = [...main.querySelectorAll(".fact")], current = event.target.closest(".fact");
  const keyed = (within) => [...within.querySelectorAll("[aria-keyshortcuts]")].find((each) =>
    each.getAttribute("aria-keyshortcuts") === event.key && !each.closest("[hidden]") && (within === current || !each.closest(".fact")));
  const control = (current && keyed(current)) || keyed(document);
  if (event.key === "/") document.querySelector("#search input").focus();
  else if (control) event.repeat || control.click();
  else if (event.key === "j") facts[facts.indexOf(current) + 1]?.focus();
  else if (event.key === "k") facts[facts.indexOf(current) - 1]?.focus();
  else return;
  event.preventDefault();
}

history.scrollRestoration = "manual";
fill(document.getElementById("search"), searchBox(source.isLive ? "Find an entity, or ask a question" : "Find an entity", suggestions));
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(keepPlace, 200);
});
addEventListener("click", keepPlace, true);
addEventListener("beforeunload", keepPlace);
addEventListener("keydown", shortcut);
addEventListener("hashchange", () => show());
show();
