// Reminds an adjudicator of unfinished decisions, on pages that have no editor to restore them into.

import { el, partsOf } from "../editor/dom.js";
import * as drafts from "./drafts.js";

const notice = document.getElementById("unfinished");
const { links, discard } = partsOf(notice);
const { review, queue } = notice.dataset;
const reviews = drafts.reviews().filter((each) => !review || each === review);

notice.hidden = !reviews.length;
links?.append(...reviews.map((each) => el("a", { class: "button", href: `${queue}${each}/` }, `Review ${each}`)));
discard.addEventListener("click", () => {
  reviews.forEach(drafts.discard);
  notice.hidden = true;
});
