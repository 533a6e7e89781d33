// One clause on the screen. It redraws only what changed, so focus and a half-typed note are left alone.

import { el } from "./dom.js";
import { chip, chosen } from "./labels.js";
import { inOrder } from "./text.js";

const LONGEST_NOTE = 2000;

export class Row {
  #editor;
  #drawn = {};

  constructor(editor) {
    this.#editor = editor;
    this.words = el("p", { class: "review-text", dir: "auto" });
    this.unsure = el("span", { class: "badge warning" }, "Unsure");
    this.answers = el("div", { class: "answers" });
    this.extra = el("div", { class: "extra" });
    this.note = el("textarea", {
      "aria-label": "Note",
      placeholder: "A note for the adjudicator. Enter closes it.",
      maxlength: LONGEST_NOTE,
      rows: 1,
      oninput: () => editor.setNote(this.index, this.note.value.toWellFormed()),
      onfocus: () => editor.moveTo(this.index, { focus: false }),
      onblur: () => (this.note.hidden = !this.note.value),
      onkeydown: (event) => this.#closeNote(event),
    });
    const merge = { type: "button", class: "join", tabindex: -1, "aria-hidden": "true" };
    this.join = el("button", { ...merge, onclick: () => editor.merge(this.index - 1) }, "Merge");
    const onclick = (event) => this.#clicked(event.target);
    this.element = el("li", { class: "clause", onclick }, this.join, this.words, this.unsure, this.answers, this.note, this.extra);
  }

  draw(index, { disputed, extra }) {
    const editor = this.#editor;
    const clause = editor.clauses[index];
    const current = index === editor.cursor;
    const marker = current ? editor.marker : null;
    const drawn = this.#drawn;
    if (current !== drawn.current || marker !== drawn.marker) {
      this.words.replaceChildren(...words(editor, clause, current && !editor.review.locked, marker));
      this.element.tabIndex = current ? 0 : -1;
      this.element.setAttribute("aria-current", current);
    }
    if (clause !== drawn.clause || disputed !== drawn.disputed) {
      this.answers.replaceChildren(...answers(editor.scheme, clause));
      this.element.classList.toggle("disputed", disputed);
      this.unsure.hidden = !clause.meta?.unsure;
      const note = clause.meta?.note ?? "";
      if (this.note.value !== note) this.note.value = note;
      this.note.hidden = !note && document.activeElement !== this.note;
    }
    this.element.ariaLabel = current ? spoken(editor, disputed) : null;
    if (index !== this.index) this.join.hidden = index === 0 || editor.review.locked;
    if (extra || this.extra.firstChild) this.extra.replaceChildren(extra ?? "");
    this.index = index;
    this.#drawn = { clause, current, marker, disputed };
  }

  #closeNote(event) {
    if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    this.element.focus();
  }

  #clicked(target) {
    if (target.closest("a, button, input, select, summary, textarea") || !getSelection().isCollapsed) return;
    const gap = Number(target.closest("[data-gap]")?.dataset.gap);
    if (!gap) this.#editor.moveTo(this.index);
    else if (target.matches(".gap")) this.#editor.split(gap);
    else this.#editor.placeMarker(gap);
  }
}

function answers(scheme, clause) {
  const slot = (question) => {
    const labels = chosen(question, clause).map(chip);
    const blank = el("span", { class: "chip blank" }, `${question.title}?`);
    return el("span", { class: `slot ${question.kind}` }, labels.length ? labels : blank);
  };
  return scheme.questions.map(slot);
}

/** A section is named after a file's column, such as “sideEffectsReview”. */
const spaced = (name) => name.replace(/_|(?<=\p{Ll})(?=\p{Lu})/gu, " ");

/** What a screen reader says on reaching the clause. */
function spoken(editor, disputed) {
  const { clauses, current, cursor, scheme } = editor;
  const labels = (question) => chosen(question, current).map(({ name }) => name).join(", ") || "not chosen";
  return [
    `${cursor + 1} of ${clauses.length}: ${editor.slice(current.start, current.end)}`,
    ...scheme.questions.map((question) => `${question.title}: ${labels(question)}`),
    disputed && "Disputed",
    current.meta?.unsure && "Unsure",
  ].filter(Boolean).join(". ");
}

/** The clause's text with its terms marked, its sections named and, if `splittable`, a target in each gap. */
function words({ text, review }, clause, splittable, marker) {
  const gaps = splittable ? text.gapsIn(clause) : [];
  const terms = review.terms.filter(([start, end]) => start < clause.end && end > clause.start);
  const sections = new Map(review.sections.map(({ start, name }) => [start, name]));
  const inside = [...gaps, ...terms.flat(), ...sections.keys()].filter((at) => clause.start < at && at < clause.end);
  const edges = inOrder([clause.start, ...inside, clause.end]);
  const isGap = new Set(gaps);
  const nodes = [];
  let gap = null;
  edges.slice(0, -1).forEach((at, index) => {
    if (sections.has(at)) nodes.push(el("span", { class: "section-name" }, spaced(sections.get(at))));
    if (isGap.has(at)) {
      gap = at;
      nodes.push(el("span", { class: at === marker ? "gap marked" : "gap", "data-gap": at, title: "Split here" }));
    }
    const term = terms.some(([start, end]) => start <= at && at < end);
    nodes.push(el("span", { class: term && "term", "data-gap": gap }, text.slice(at, edges[index + 1])));
  });
  return nodes;
}
