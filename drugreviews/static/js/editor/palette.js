// The buttons for the scheme's labels.

import { choices } from "./commands.js";
import { el } from "./dom.js";
import { isRepeat, keycap } from "./keys.js";
import { chosen, symbol } from "./labels.js";

export class Palette {
  #buttons = [];

  constructor(root, editor) {
    const group = (question) => {
      const buttons = choices(question).map((label) => this.#button(editor, question, label));
      const title = el("span", { class: "question-title" }, question.title);
      const next = el("button", { type: "button", class: "quiet", "data-key": "ArrowDown" }, "Next", keycap("ArrowDown"));
      const help = question.kind === "several" && el("span", {}, el("span", { class: "muted" }, "Choose all that apply, then"), next);
      return el("div", { class: "question", role: "group", "aria-label": question.title }, title, el("div", {}, buttons, help));
    };
    root.replaceChildren(...editor.scheme.questions.map(group));
  }

  #button(editor, question, label) {
    const button = el(
      "button",
      {
        type: "button",
        class: `label ${label.colour}`,
        title: label.definition || null,
        "aria-keyshortcuts": label.key || null,
        "aria-label": label.name,
        onclick: (event) => isRepeat(event) || editor.choose(question, label),
      },
      symbol(label),
      label.name,
      label.key ? keycap(label.key) : null,
    );
    this.#buttons.push({ button, question, label });
    return button;
  }

  show(clause) {
    for (const { button, question, label } of this.#buttons) {
      button.setAttribute("aria-pressed", chosen(question, clause).includes(label));
    }
  }
}
