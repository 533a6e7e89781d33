// The coders' versions of a stretch of text, side by side, with their notes and flags.

import { el } from "../editor/dom.js";
import { keycap } from "../editor/keys.js";
import { chip, chosen } from "../editor/labels.js";

const SHIFTED_LETTERS = "ABCDEFGHIJ"; // those that the editor leaves free

/** Each author's key: their letter, with Shift if a label has that letter. */
export function keysOf(authors, scheme) {
  const taken = scheme.questions.flatMap(({ labels }) => labels.filter((each) => !each.retired).map(({ key }) => key));
  const keyOf = (letter) => (taken.includes(letter.toLowerCase()) ? `Shift+${letter}` : letter.toLowerCase());
  return authors.map((_, index) => (SHIFTED_LETTERS[index] ? keyOf(SHIFTED_LETTERS[index]) : null));
}

/** A string that is equal for equal readings. */
function reading(scheme, clauses) {
  const answers = (clause) => scheme.questions.map((question) => chosen(question, clause).map(({ value }) => value ?? null));
  return JSON.stringify(clauses.map((clause) => [clause.start, clause.end, answers(clause)]));
}

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;

export class Versions {
  constructor(editor, authors, keys, take) {
    Object.assign(this, { editor, authors, keys, take });
  }

  draw(stretch) {
    const { scheme, clauses } = this.editor;
    const now = reading(scheme, clauses.filter((clause) => overlaps(clause, stretch)));
    const cards = stretch.versions.map((version) => this.#card(stretch, version, reading(scheme, version.clauses) === now));
    // What a majority settled stays out of the way until the cursor goes there.
    const offered = cards.length > 1 && (stretch.disputed || overlaps(stretch, this.editor.current));
    return [
      offered && el("div", { class: "versions", role: "group", "aria-label": "The versions to choose from" }, cards),
      ...stretch.remarks.map((remark) => this.#remark(stretch, remark)),
    ];
  }

  #card(stretch, version, taken) {
    const { editor } = this;
    // The keys act where the cursor is, so only there are they shown.
    const key = overlaps(stretch, editor.current) && version.authors.map((author) => this.keys[author]).find(Boolean);
    // Where everyone has the one span, its words are just above.
    const sameSpan = stretch.versions.every(({ clauses }) => clauses.length === 1);
    const chips = (clause) =>
      editor.scheme.questions.map((question) => {
        const answers = stretch.versions.map(({ clauses }) => JSON.stringify(clauses[0][question.name]));
        const shared = sameSpan && new Set(answers).size === 1;
        return shared ? [] : chosen(question, clause).map(chip);
      });
    const line = (clause) =>
      el(
        "span",
        { class: "version-clause" },
        !sameSpan && el("span", { class: "review-text", dir: "auto" }, editor.slice(clause.start, clause.end)),
        el("span", { class: "chips" }, chips(clause).flat()),
      );
    const tick = taken && el("span", { class: "spacer", "aria-hidden": "true" }, "✓");
    const who = version.authors.map((author) => this.authors[author]).join(", ");
    return el(
      "button",
      { type: "button", class: "version", "aria-pressed": String(taken), onclick: () => this.take(version) },
      el("span", { class: "version-head" }, el("span", {}, who), tick, key && keycap(key)),
      version.clauses.map(line),
    );
  }

  #remark(stretch, { author, clause, note, unsure }) {
    const part = clause.start !== stretch.start || clause.end !== stretch.end;
    return el(
      "p",
      { class: "remark" },
      el("strong", {}, this.authors[author]),
      part && [" on ", el("q", {}, this.editor.slice(clause.start, clause.end))],
      unsure && el("span", { class: "badge warning" }, "Unsure"),
      note && el("span", {}, note),
    );
  }
}
