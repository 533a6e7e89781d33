// Telling the coder what the server has and has not got.

import { el } from "./dom.js";

const WORDS = { saving: "Saving…", saved: "Saved", failed: "Not saved" };
const SIGNED_OUT = [401, 403, 404]; // the last two once someone else has signed in on this browser

export function showStatus({ status, problems }, { outbox, urls, onScreen }) {
  const { entries, failure } = outbox;
  const refused = entries.filter((entry) => entry.refusal);
  const stuck = failure && entries.length > refused.length;
  const state = stuck || refused.length ? "failed" : entries.length ? "saving" : "saved";
  // Until there has been something to save, there is nothing to say.
  if (state !== (status.className || "saved")) Object.assign(status, { className: state, textContent: WORDS[state] });

  const notices = refused.filter(({ at }) => at !== onScreen?.at).map((entry) => refusalNotice(entry, outbox, urls));
  if (stuck) notices.unshift(failureNotice(failure, urls));
  // Redrawing the same notices at every retry would have screen readers repeat them.
  if (problems.innerHTML !== notices.map((notice) => notice.outerHTML).join("")) problems.replaceChildren(...notices);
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
