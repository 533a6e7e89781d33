// What the coder's page says around the editor: whether work is saved, and why there is none to do.

import { el } from "./dom.js";

const WORDS = { saving: "Saving…", saved: "Saved", failed: "Not saved" };
const SIGNED_OUT = [401, 403, 404]; // the last two once someone else has signed in on this browser

export function showSaving({ status, problems }, outbox, task, urls) {
  const { entries, failure } = outbox;
  const refused = entries.filter((entry) => entry.refusal);
  const stuck = failure && entries.length > refused.length;
  const state = stuck || refused.length ? "failed" : entries.length ? "saving" : "saved";
  // Until there has been something to save, there is nothing to say.
  if (state !== (status.className || "saved")) Object.assign(status, { className: state, textContent: WORDS[state] });

  const notices = refused.filter(({ at }) => at !== task?.refused?.at).map((entry) => refusalNotice(entry, outbox, urls));
  if (stuck) notices.unshift(failureNotice(failure, urls));
  // Redrawing the same notices at every retry would have screen readers repeat them.
  if (problems.innerHTML !== notices.map((notice) => notice.outerHTML).join("")) problems.replaceChildren(...notices);
}

export function showTask({ training, done, newCodebook, resumed, refusal }, task) {
  training.hidden = !task?.training;
  done.hidden = Boolean(task?.training); // it counts real work
  newCodebook.hidden = !task?.newCodebook;
  resumed.hidden = !(task?.refused || (task?.draft && task.submitted));
  refusal.textContent = task?.refused?.refusal ?? "";
}

export function showEmpty({ empty, emptyTitle, emptyReason, emptyLink }, why) {
  empty.hidden = !why;
  if (!why) return;
  const { title, reason = "", link, wait } = why;
  for (const [part, words] of [[emptyTitle, title], [emptyReason, reason], [emptyLink, link?.text ?? ""]]) {
    if (part.textContent !== words) part.textContent = words;
  }
  Object.assign(emptyLink, { hidden: !link, href: link?.url ?? "" });
  empty.classList.toggle("waiting", wait);
}

function failureNotice({ status, message }, urls) {
  const signIn = SIGNED_OUT.includes(status) && el("a", { href: urls.signIn, target: "_blank" }, "Sign in on a new tab");
  return el("p", { class: "notice warning" }, `${message} Your work is kept in this browser, and this page sends it as soon as it can. `, signIn);
}

function refusalNotice({ key, assignment, refusal }, outbox, urls) {
  const discard = () => confirm("Discard your unsaved work on that review?") && outbox.discard(key);
  return el(
    "p",
    { class: "notice error row", "data-entry": key },
    el("span", { class: "spacer" }, `Your work on a review was not saved. ${refusal}`),
    el("a", { class: "button", href: `${urls.codings}${assignment}/?then=code` }, "Open it"),
    el("button", { type: "button", class: "quiet", onclick: discard }, "Discard it"),
  );
}
