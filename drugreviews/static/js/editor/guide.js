// The panel beside the text, which shows the codebook or the list of keys.

import { el } from "./dom.js";
import { post } from "./http.js";
import { keycap } from "./keys.js";
import { chip, offered } from "./labels.js";

export class Guide {
  #panel;
  #editor;
  #page = null;
  #examples = null;
  commands = [
    { key: "?", title: "Open or close the codebook", run: () => this.#toggle(codebook) },
    { key: "Shift+K", title: "Open or close this list", run: () => this.#toggle(keys) },
    { key: "Escape", run: () => this.#toggle(null) },
  ];

  constructor(panel, editor) {
    this.#panel = panel;
    this.#editor = editor;
  }

  #toggle(page) {
    this.#page = page === this.#page ? null : page;
    this.draw();
  }

  draw() {
    this.#panel.hidden = !this.#page;
    if (!this.#page) return;
    const examples = this.#page === codebook ? (this.#examples ??= this.#fetchExamples()) : "";
    this.#panel.lastElementChild.replaceChildren(...this.#page(this.#editor).flat(), examples);
  }

  #fetchExamples() {
    const section = el("div", { class: "examples" });
    post(this.#panel.dataset.examples, {}).then(
      ({ html }) => (section.innerHTML = html),
      () => (this.#examples = null), // the rest of the codebook is at hand, and the next opening tries again
    );
    return section;
  }
}

const paragraphs = (text) => text.split("\n").filter(Boolean).map((line) => el("p", {}, line));

function codebook({ scheme }) {
  const entry = (label) => [
    el("dt", {}, chip(label), label.key ? keycap(label.key) : null),
    el("dd", {}, label.definition, label.exclusive && " Rules out the other labels."),
  ];
  const section = (question) => [
    el("h3", {}, question.title),
    ...paragraphs(question.guidance),
    el("dl", { class: "definitions" }, offered(question).flatMap(entry)),
  ];
  const dividing = scheme.guidance ? [el("h3", {}, `Dividing into ${scheme.unit}s`), ...paragraphs(scheme.guidance)] : [];
  return [el("h2", {}, "Codebook"), ...scheme.questions.map(section), dividing];
}

function keys({ commands, scheme }) {
  const entry = ({ key, title }) => el("div", {}, el("dt", {}, title), el("dd", {}, keycap(key)));
  return [
    el("h2", {}, "Keys"),
    el("p", {}, `Each label shows its key. Once a ${scheme.unit} has all its labels, you move on to the next.`),
    el("dl", { class: "keys" }, commands.filter((command) => command.title).map(entry)),
  ];
}
