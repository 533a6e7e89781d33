// The coder's page: it feeds the editor from the queue, and the outbox from the editor.

import { partsOf } from "./dom.js";
import { Editor } from "./editor.js";
import { post } from "./http.js";
import { Outbox } from "./outbox.js";
import { openingClauses, withUnsent } from "./resuming.js";
import { showEmpty, showSaving, showTask } from "./status.js";
import { Stopwatch } from "./stopwatch.js";

const DRAFT_DELAY_MS = 1000;
const [SOON_MS, LATER_MS] = [1500, 20_000];

const setup = JSON.parse(document.getElementById("setup").textContent);
const { coder, urls } = setup;
const parts = partsOf(document.getElementById("main"));
const stopwatch = new Stopwatch();
const outbox = new Outbox(setup.owner, { send, onChange: refresh });
const editor = new Editor(document.getElementById("editor"), {
  onChange: saveDraft,
  onSubmit: (clauses) => finish("submit", { clauses, submission: randomId() }),
  commands: [
    { key: "Shift+S", title: "Skip this review", possible: () => !task.training && !task.submitted, run: () => parts.skip.showModal() },
    { key: "Shift+P", title: "Go back to your previous review", possible: () => Boolean(previous), run: goBack },
  ],
});

let { previous, schemeLastUsed } = setup;
let task = null; // the review on screen
let ahead = []; // those to follow it
let scheme = null; // the newest edition; a task keeps the one that it was opened with
let empty = null; // why the server has no review to give
let leaving = false; // whether another page follows, once the work is acknowledged
let asking = null;
const finished = new Set(); // a slow answer from the server may still list these

// The queue

function receive(answer) {
  if (answer.then && setup.queue) [urls.then, leaving] = [answer.then, true];
  if (!answer.tasks) return;
  scheme = answer.scheme ?? scheme;
  empty = answer.empty;
  if (setup.queue) parts.done.textContent = `${answer.done} submitted`;
  const onItsWay = outbox.waiting.filter(({ action }) => action !== "draft").map(({ assignment }) => assignment);
  const fresh = answer.tasks.filter(({ id }) => id !== task?.id && !finished.has(id) && !(setup.queue && onItsWay.includes(id)));
  ahead = fresh.map((each) => ahead.find(({ id }) => id === each.id) ?? withUnsent(each, outbox.entries));
  if (!task && !leaving) openNext();
}

function openNext() {
  task = ahead.shift() ?? null;
  if (!task) return editor.close();
  task.scheme = scheme;
  task.newCodebook = (schemeLastUsed ?? scheme.id) !== scheme.id;
  schemeLastUsed = scheme.id;
  stopwatch.start(task.draft?.seconds ?? 0);
  editor.open(task.review, scheme.definition, openingClauses(task, scheme.definition));
}

async function askForMore() {
  try {
    receive(await post(`${urls.code}next/`, { coder, scheme: scheme.id }));
  } catch (failure) {
    empty = { title: "No review could be fetched", reason: `${failure.message} This page keeps trying.`, wait: true };
  }
  asking = null;
  refresh();
}

function goBack() {
  location.assign(`${urls.codings}${previous}/${setup.queue ? "?then=code" : location.search}`);
}

// Saving

// `randomUUID` is missing on plain HTTP, which labs use on their own networks.
function randomId() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function put(key, action, fields, delay) {
  const body = { coder, revision: task.revision, scheme: task.scheme.id, seconds: stopwatch.seconds, ...fields };
  outbox.put({ key, action, assignment: task.id, body }, { delay, replacing: [`draft:${task.id}`, task.refused?.key] });
}

function saveDraft(clauses) {
  put(`draft:${task.id}`, "draft", { clauses }, DRAFT_DELAY_MS);
}

function finish(action, fields) {
  put(randomId(), action, fields, 0);
  finished.add(task.id);
  if (!task.training) previous = task.id;
  leaving = task.training || !setup.queue;
  if (leaving) ahead = [];
  empty = null;
  openNext();
  refresh();
}

async function send({ action, assignment, body }) {
  const more = setup.queue && action !== "draft";
  try {
    receive(await post(`${urls.code}${assignment}/${action}/${more ? "?more" : ""}`, body));
  } catch (failure) {
    finished.delete(assignment); // if it was refused, it may be offered again
    throw failure;
  }
}

function discardChanges() {
  if (task.refused) outbox.discard(task.refused.key);
  task.draft = task.refused = null;
  editor.replace(openingClauses(task, task.scheme.definition));
  refresh();
}

// The page around the editor

function refresh() {
  const unsent = outbox.waiting.length > 0;
  if (leaving && !unsent) {
    const refused = outbox.entries.some(({ assignment }) => assignment === previous);
    return refused && !setup.queue ? location.reload() : location.assign(urls.then);
  }
  showSaving(parts, outbox, task, urls);
  showTask(parts, task);
  const between = { title: unsent ? "Saving your work" : "Fetching the next review", wait: true };
  showEmpty(parts, task ? null : (!unsent && empty) || between);
  if (!task && !unsent) asking ??= setTimeout(askForMore, !empty ? 0 : empty.wait ? SOON_MS : LATER_MS);
}

parts.discard.addEventListener("click", discardChanges);
parts.skip.addEventListener("submit", ({ submitter }) => {
  parts.skip.close();
  finish("skip", { reason: submitter.value || parts.reason.value });
  parts.reason.value = "";
});
parts.keepCoding.addEventListener("click", () => parts.skip.close());

receive(setup);
refresh();
outbox.flush();
