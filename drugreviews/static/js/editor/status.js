// Telling the coder what the server has and has not got.

import { el } from "./dom.js";

const SIGNED_OUT = [401, 403, 404]; // the last two when someone else has signed in on this browser

export function showStatus({ status, problems }, { outbox, touched, urls, openRefusal }) {
  const { entries, failure } = outbox;
  const refused = entries.filter((entry) => entry.refusal);
  const stuck = failure && entries.length > refused.length;
  const [state, words] =
    stuck || refused.length ? ["failed", "Not saved"] : entries.length ? ["saving", "Saving…"] : ["saved", touched ? "Saved" : ""];
  if (status.textContent !== words) Object.assign(status, { className: state, textContent: words });

  const notices = refused.filter(({ key }) => key !== openRefusal).map((entry) => refusalNotice(entry, urls));
  if (stuck) notices.unshift(failureNotice(failure, urls));
  // Redrawing the same notices at every retry would have screen readers repeat them.
  const wording = notices.map((notice) => notice.textContent).join("");
  if (problems.textContent !== wording) problems.replaceChildren(...notices);
}

function failureNotice({ status, message }, urls) {
  const signIn = SIGNED_OUT.includes(status) && el("a", { href: urls.signIn, target: "_blank" }, "Sign in on a new tab");
  return el("p", { class: "notice warning" }, `${message} Your work is kept in this browser, and will be sent by itself. `, signIn);
}

function refusalNotice({ assignment, refusal }, urls) {
  const link = el("a", { href: `${urls.codings}${assignment}/?then=code` }, "Open your unsaved version");
  return el("p", { class: "notice error" }, `Your work on a review was not saved. ${refusal} `, link);
}
