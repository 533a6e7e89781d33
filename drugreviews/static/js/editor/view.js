// Draws an editor's state into the markup of templates/coding/editor.html.

import { el, partsOf } from "./dom.js";
import { unanswered } from "./labels.js";
import { Palette } from "./palette.js";
import { Row } from "./row.js";

export class View {
  #editor;
  #hooks;
  #root;
  #palette;
  #rows = new Map(); // by span, in order

  constructor(root, editor, hooks) {
    [this.#root, this.#editor, this.#hooks] = [root, editor, hooks];
    this.parts = partsOf(root);
    // The dock covers the foot of the window, and the current clause must not scroll in behind it.
    const leaveRoom = () => root.style.setProperty("--dock-height", `${this.parts.dock.offsetHeight}px`);
    new ResizeObserver(leaveRoom).observe(this.parts.dock);
  }

  drawScheme() {
    this.#palette = new Palette(this.parts.palette, this.#editor);
    this.parts.unit.textContent = this.#editor.scheme.unit;
  }

  open() {
    const { review } = this.#editor;
    const { about, clauses } = this.parts;
    const fact = (name, value) => (value ? [el("div", {}, el("dt", {}, name), el("dd", {}, value))] : []);
    about.replaceChildren(...fact("Drug", review.drug), ...fact("Taken for", review.condition));
    this.#rows.clear();
    clauses.replaceChildren();
    this.#root.classList.toggle("locked", review.locked);
    this.#root.classList.add("open");
  }

  close() {
    this.#root.classList.remove("open");
  }

  draw() {
    const { clauses, current, scheme, commands } = this.#editor;
    this.#drawRows();
    this.parts.clauses.classList.toggle("cutting", this.#editor.cutting);
    this.#palette.show(current);
    const done = clauses.filter((clause) => !unanswered(scheme, clause).length).length;
    this.parts.progress.textContent = `${done} of ${clauses.length} labelled`;
    this.parts.submit.classList.toggle("primary", done === clauses.length);
    this.parts.unsure.setAttribute("aria-pressed", Boolean(current.meta?.unsure));
    for (const button of document.querySelectorAll("button[data-key]")) {
      const possible = commands.find(({ key }) => key === button.dataset.key)?.possible;
      if (possible) button.disabled = !possible();
    }
  }

  #drawRows() {
    const { isDisputed, extra } = this.#hooks;
    const spans = this.#editor.clauses.map(({ start, end }) => `${start}-${end}`);
    const rows = new Map(spans.map((span) => [span, this.#rows.get(span) ?? new Row(this.#editor)]));
    for (const [span, row] of this.#rows) if (!rows.has(span)) row.element.remove();
    this.#rows = rows;
    let place = this.parts.clauses.firstElementChild;
    [...rows.values()].forEach((row, index) => {
      const clause = this.#editor.clauses[index];
      row.draw(index, { disputed: Boolean(isDisputed?.(clause)), extra: extra?.(clause) });
      if (row.element === place) place = place.nextElementSibling;
      else this.parts.clauses.insertBefore(row.element, place);
    });
  }

  get #currentRow() {
    return [...this.#rows.values()][this.#editor.cursor];
  }

  focus() {
    const { element } = this.#currentRow;
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }

  focusNote() {
    const { note } = this.#currentRow;
    note.hidden = false;
    note.focus();
  }
}
