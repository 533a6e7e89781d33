// The adjudicator's page: the coders' editor, filled in where they agree, with their versions where they do not.

import { withMeta } from "../editor/clauses.js";
import { el, partsOf } from "../editor/dom.js";
import { Editor } from "../editor/editor.js";
import { post } from "../editor/http.js";
import { asked, unanswered } from "../editor/labels.js";
import * as drafts from "./drafts.js";
import { keysOf, overlaps, Versions } from "./versions.js";

const setup = JSON.parse(document.getElementById("setup").textContent);
const { id, review, authors, stretches, seen, noExample, urls } = setup;
const scheme = asked(setup.scheme);
const parts = partsOf(document.getElementById("main"));
const proposal = stretches.flatMap((stretch) => stretch.proposal);
const keys = keysOf(authors, scheme);
let saving = false;

const takingCommands = authors.flatMap((name, author) =>
  keys[author] ? [{ key: keys[author], title: `Take this version: ${name}`, run: () => takeFrom(author) }] : [],
);
const editor = new Editor(document.getElementById("editor"), {
  onChange: changed,
  onSubmit: save,
  isDisputed,
  extra,
  commands: [
    ...takingCommands,
    { key: "Shift+R", title: "Give a reason", run: () => parts.reason.focus() },
    { key: "Shift+X", title: "Make this a codebook example", run: toggleExample },
    { key: "Shift+S", title: "Leave this review for later", run: () => location.assign(urls.skip) },
  ],
});
const versions = new Versions(editor, authors, keys, take);

// Disputes

/** An earlier decision is filled in whole, so there a clause is open until it is touched. */
function isDisputed(clause) {
  const open = unanswered(scheme, clause).length > 0 || proposal.includes(clause);
  return open && stretches.some((stretch) => stretch.disputed && overlaps(stretch, clause));
}

/** A stretch's versions follow its last clause, or the cursor while that is in it and undecided. */
function showsUnder(stretch, clause) {
  const { current } = editor;
  if (overlaps(stretch, current) && unanswered(scheme, current).length) return clause === current;
  return clause.start < stretch.end && stretch.end <= clause.end;
}

function extra(clause) {
  const here = stretches.filter((stretch) => showsUnder(stretch, clause));
  const badge = el("span", { class: "badge teal" }, "Codebook example");
  const example = clause.meta?.example && el("p", { class: "remark" }, badge, "Every coder will see it, with your reason.");
  const nodes = [example, ...here.flatMap((stretch) => versions.draw(stretch))].filter(Boolean);
  return nodes.length ? el("div", {}, nodes) : null;
}

function takeFrom(author) {
  const here = stretches.filter((stretch) => overlaps(stretch, editor.current));
  const theirs = here.flatMap(({ versions }) => versions.find((each) => each.authors.includes(author)).clauses);
  take({ clauses: theirs });
}

/** The adjudicator's own notes and marks stay, on the clause in which theirs began. */
function take({ clauses }) {
  const withMine = (clause) => {
    const mine = editor.clauses.filter(({ start }) => clause.start <= start && start < clause.end);
    const note = mine.map(({ meta }) => meta?.note).filter(Boolean).join("\n");
    return withMeta(clause, Object.assign({}, ...mine.map(({ meta }) => meta), { note }));
  };
  editor.replace(clauses.map(withMine));
}

function toggleExample() {
  if (noExample) return editor.say(noExample);
  const { cursor, current } = editor;
  editor.replace([withMeta(current, { example: !current.meta?.example })]);
  editor.moveTo(cursor);
}

function showWhatIsLeft() {
  const open = editor.clauses.filter((clause) => unanswered(scheme, clause).length);
  const left = stretches.filter((stretch) => open.some((clause) => overlaps(stretch, clause))).length;
  parts.left.textContent = left ? `${left} to settle` : "Ready to save";
  parts.left.className = `badge ${left ? "warning" : "success"}`;
}

// Saving

function changed() {
  showWhatIsLeft();
  try {
    drafts.write(id, { seen, clauses: editor.clauses, reason: parts.reason.value });
  } catch {
    fail("This browser has no room to keep your changes, so save them before you leave.");
  }
}

function fail(message, { reload = false } = {}) {
  parts.failure.textContent = message;
  parts.reload.hidden = !reload;
  parts.failed.hidden = false;
  parts.failed.scrollIntoView({ block: "nearest" });
}

async function save(clauses) {
  if (saving) return;
  saving = true;
  changed();
  const examples = clauses.filter(({ meta }) => meta?.example).map(({ start, end }) => [start, end]);
  try {
    const { next } = await post(urls.decide, { clauses, seen, reason: parts.reason.value, examples });
    drafts.discard(id);
    location.assign(next);
  } catch (failure) {
    saving = false;
    fail(`${failure.message} Your work is kept in this browser.`, { reload: failure.status > 0 });
  }
}

parts.reason.addEventListener("input", changed);
parts.reason.addEventListener("keydown", (event) => {
  if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
  event.preventDefault();
  editor.moveTo(editor.cursor);
});
parts.startAgain.addEventListener("click", () => {
  drafts.discard(id);
  location.reload();
});

const draft = drafts.read(id);
parts.restored.hidden = !draft;
parts.outdated.hidden = !draft || draft.seen === seen;
parts.reason.value = draft?.reason ?? "";
editor.open(review, scheme, draft?.clauses ?? proposal);
showWhatIsLeft();
