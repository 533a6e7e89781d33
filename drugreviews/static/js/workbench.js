// The rule editor: a panel that any [data-edit] opens, told what it is about by data attributes.

const address = document.querySelector("script[data-editor]").dataset.editor;
const panel = document.body.appendChild(document.createElement("dialog"));
panel.className = "rule-editor";
panel.setAttribute("aria-labelledby", "editor-title");

const TYPING_PAUSE = 200;
const LONGEST_GAP = 3;
let opener, pause;

const field = (name) => panel.querySelector("form").elements[name];
const wordOf = (button) => button.dataset.word || button.textContent.toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, "");

async function open(source) {
  opener = source;
  const clause = source.closest("[data-clause]");
  const words = [...(clause?.querySelectorAll("[data-word]") ?? [])];
  const values = { ...(words.includes(source) && { term: wordOf(source) }), ...clause?.dataset, ...source.dataset };
  panel.replaceChildren();
  await htmx.ajax("POST", address, { source: panel, target: panel, values: { ...values, word: words.map(wordOf) } });
  if (!panel.firstElementChild) return;
  panel.querySelectorAll("[data-pick]")[words.indexOf(source)]?.setAttribute("aria-pressed", "true");
  panel.showModal();
  document.activeElement.select?.();
}

function preview(delay = 0) {
  clearTimeout(pause);
  pause = setTimeout(() => panel.open && htmx.trigger(panel.querySelector(".what-if"), "edited"), delay);
}

// The picked words make the term, with a gap for those between them, and any number for a number.
function pick(button) {
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
  const parts = [];
  let skipped = 0;
  for (const each of panel.querySelectorAll("[data-pick]")) {
    if (each.getAttribute("aria-pressed") !== "true") {
      skipped += 1;
      continue;
    }
    if (parts.length && skipped) parts.push("...", ...Array(Math.max(0, skipped - LONGEST_GAP)).fill("_?"));
    parts.push(/^[\d.,]*\d$/.test(each.textContent) ? "#" : each.textContent);
    skipped = 0;
  }
  field("term").value = parts.join(" ");
  preview();
}

addEventListener("click", ({ target }) => {
  const source = target.closest("[data-edit]");
  if (source) open(source);
  else if (target.matches("[data-close]")) panel.close();
  else if (target.matches("[data-pick]")) pick(target);
  else if (target.dataset.fill) {
    field(target.dataset.fill).value = target.value;
    preview();
  }
});

panel.addEventListener("input", ({ target }) => {
  if (target.name === "classes") {
    const ticked = [...field("classes")].filter((box) => box.checked).map((box) => box.value);
    target.closest("details").firstElementChild.textContent = `Classes: ${ticked.join(", ") || "none"}`;
  }
  if (target.name !== "note") preview(["text", "number"].includes(target.type) ? TYPING_PAUSE : 0);
});

// The page's own notice of a failed request is hidden behind the panel.
panel.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful || !panel.open) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
  setTimeout(() => (notice.textContent = document.getElementById("request-failed").textContent));
  panel.querySelector(".what-if").replaceChildren(notice);
});

panel.addEventListener("draft-changed", () => {
  panel.close();
  if ("reload" in opener.dataset) location.assign(location.href.replace(/publish\/$/, ""));
});
