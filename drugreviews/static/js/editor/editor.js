// The editor that coders and adjudicators share. It knows nothing of saving: see docs/coding.md for its hooks.

import * as change from "./clauses.js";
import { editingCommands, labelCommands } from "./commands.js";
import { Guide } from "./guide.js";
import { History } from "./history.js";
import { belongsToTarget, isRepeat, namesOf } from "./keys.js";
import { answer, asked, chosen, NONE, unanswered } from "./labels.js";
import { ReviewText } from "./text.js";
import { View } from "./view.js";

export class Editor {
  /** The commands in force: none while no review is open. */
  commands = [];
  /** The offset at which the current clause would be split, or null. */
  marker = null;
  /** Whether someone put the marker there, or it is only on offer. */
  cutting = false;
  #hooks;
  #view;
  #guide;
  #edition;

  constructor(root, hooks = {}) {
    this.#hooks = hooks;
    this.#view = new View(root, this, hooks);
    this.#guide = new Guide(this.#view.parts.guide, this);
    addEventListener("keydown", (event) => {
      if (!event.defaultPrevented && !belongsToTarget(event)) this.#run(namesOf(event), event);
    });
    addEventListener("click", (event) => {
      const button = event.target.closest("[data-key]");
      if (button) this.#run([button.dataset.key], event);
    });
  }

  open(review, scheme, clauses) {
    scrollTo(0, 0); // first, or the page would be laid out twice
    const newScheme = scheme !== this.#edition;
    const wasLocked = this.review?.locked;
    this.#edition = scheme;
    Object.assign(this, { review, scheme: asked(scheme), clauses, cursor: 0, history: new History() });
    this.text = new ReviewText(review.text, review.hints);
    const others = [...(this.#hooks.commands ?? []), ...this.#guide.commands];
    this.commands = [...labelCommands(this), ...editingCommands(this), ...others];
    if (newScheme) this.#view.drawScheme();
    this.#view.open();
    if (newScheme || review.locked !== wasLocked) this.#guide.draw();
    this.moveTo(this.#nextOpen(0) ?? 0);
    this.#whisper(["New review", review.drug, review.condition].filter(Boolean).join(". "));
  }

  close() {
    this.commands = [];
    this.#view.close();
  }

  #run(names, event) {
    const command = names.map((name) => this.commands.find(({ key }) => key === name)).find(Boolean);
    if (!command) return;
    event.preventDefault();
    if (command.possible?.() === false || (isRepeat(event) && !command.repeats)) return;
    // A clicked button would keep the focus, and take the next Enter or Space for itself.
    if (event.type === "click") this.#view.focus();
    command.run();
  }

  get current() {
    return this.clauses[this.cursor];
  }

  slice(start, end) {
    return this.text.slice(start, end);
  }

  redraw() {
    this.#view.draw();
  }

  /** Shows a message, which screen readers speak, until the cursor next moves. */
  say(message) {
    this.#view.parts.message.textContent = message;
  }

  #whisper(message) {
    this.#view.parts.spoken.textContent = message;
  }

  // The cursor

  moveTo(index, { focus = true } = {}) {
    this.cursor = Math.max(0, Math.min(index, this.clauses.length - 1));
    const offer = this.scheme.unit === "clause" && !this.review.locked;
    this.marker = (offer && this.text.hintsIn(this.current)[0]) || null;
    this.cutting = false;
    this.say("");
    this.#view.draw();
    if (focus) this.#view.focus();
  }

  /** The first clause at or after `from`, going round, that still needs attention. */
  #nextOpen(from, clauses = this.clauses) {
    const open = (clause) => unanswered(this.scheme, clause).length || this.#hooks.isDisputed?.(clause);
    const indices = [...clauses.keys()];
    return [...indices.slice(from), ...indices.slice(0, from)].find((index) => open(clauses[index]));
  }

  /** Coders read every clause in turn. Adjudicators pass over what is agreed. */
  #onward(from) {
    const inTurn = !this.#hooks.isDisputed && from + 1 < this.clauses.length;
    return inTurn ? from + 1 : (this.#nextOpen(from + 1) ?? from);
  }

  // Changes

  /** Puts `run` in place as one undo step. `then` gives the cursor's next place from the run's first index. */
  #apply(run, { then = (index) => index, group, focus } = {}) {
    const before = { clauses: this.clauses, cursor: this.cursor };
    this.clauses = change.replace(this.text, this.clauses, run);
    const index = this.clauses.indexOf(run[0]);
    const changed = JSON.stringify(this.clauses) !== JSON.stringify(before.clauses);
    if (changed) this.history.add(before, { clauses: this.clauses, cursor: index }, group);
    this.moveTo(then(index), { focus });
    if (changed) this.#hooks.onChange?.(this.clauses);
  }

  replace(run) {
    this.#apply(run, { then: (index) => this.#nextOpen(index) ?? index });
  }

  choose(question, label) {
    const clause = answer(this.current, question, label);
    const complete = (each) => !unanswered(this.scheme, each).length;
    const final = question.kind !== "several" || label === NONE || label.exclusive;
    // Correcting an earlier question of a finished clause stays put, in case the last needs correcting too.
    const last = question === this.scheme.questions.at(-1) || !complete(this.current);
    this.#apply([clause], final && last && complete(clause) ? { then: (index) => this.#onward(index) } : {});
    this.#whisper(chosen(question, clause).map(({ name }) => name).join(", ") || `No ${question.title}`);
  }

  merge(index) {
    this.text.offerFirst(this.clauses[index + 1].start);
    this.#apply([change.merge(this.clauses[index], this.clauses[index + 1])]);
    this.#whisper("Merged");
  }

  moveEnd(direction) {
    const pair = change.moveBoundary(this.text, this.current, this.clauses[this.cursor + 1], direction);
    if (pair) this.#apply(pair);
    else this.say(`A ${this.scheme.unit} needs at least one word. Merge the two instead.`);
  }

  split(offset = this.marker) {
    if (offset === null) {
      this.nextLikelyMarker();
      this.say("Move the scissors with ← and →, or choose a word. Then split again.");
      return;
    }
    const inherited = this.scheme.questions.filter(({ machine }) => machine === "aspect").map(({ name }) => name);
    this.#apply(change.split(this.text, this.current, offset, inherited));
    this.#whisper("Split");
  }

  placeMarker(offset) {
    [this.marker, this.cutting] = [offset, true];
    this.#view.draw();
    this.#view.focus();
    this.#whisper(`Split before “${this.slice(offset, this.current.end).split(/\s+/, 3).join(" ")}”`);
  }

  stepMarker(direction) {
    const gaps = this.text.gapsIn(this.current);
    const from = this.marker === null && direction < 0 ? 0 : gaps.indexOf(this.marker);
    this.placeMarker(gaps.at((from + direction) % gaps.length));
  }

  nextLikelyMarker() {
    const [likely, gaps] = [this.text.likelyGapsIn(this.current), this.text.gapsIn(this.current)];
    this.placeMarker(likely[(likely.indexOf(this.marker) + 1) % likely.length] ?? gaps[gaps.length >> 1]);
  }

  writeNote() {
    this.#view.focusNote();
  }

  setNote(index, note) {
    const clause = this.clauses[index];
    this.#apply([change.withMeta(clause, { note })], { group: `note ${clause.start}`, focus: false });
  }

  toggleUnsure() {
    const unsure = !this.current.meta?.unsure;
    this.#apply([change.withMeta(this.current, { unsure })]);
    this.#whisper(unsure ? "Flagged as unsure" : "Flag removed");
  }

  undo() {
    this.#restore(this.history.undo(), "Undone");
  }

  redo() {
    this.#restore(this.history.redo(), "Redone");
  }

  #restore({ clauses, cursor }, message) {
    this.clauses = clauses;
    this.moveTo(cursor);
    this.#whisper(message);
    this.#hooks.onChange?.(clauses);
  }

  submit() {
    const index = this.clauses.findIndex((clause) => unanswered(this.scheme, clause).length);
    if (index < 0) return this.#hooks.onSubmit?.(this.clauses);
    this.moveTo(index);
    const missing = unanswered(this.scheme, this.current).map(({ title }) => title.toLowerCase());
    this.say(`This ${this.scheme.unit} still needs its ${new Intl.ListFormat("en-GB").format(missing)}.`);
  }
}
