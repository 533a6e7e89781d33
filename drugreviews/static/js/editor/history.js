// Undo and redo. A step remembers the clauses, and the cursor's place, on either side of a change.

export class History {
  #done = [];
  #undone = [];

  /** Changes that follow each other in one `group`, such as the letters of a note, are one step. */
  add(before, after, group) {
    const last = this.#done.at(-1);
    if (group && last?.group === group && !this.canRedo) last.after = after;
    else this.#done.push({ before, after, group });
    this.#undone = [];
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  undo() {
    this.#undone.push(this.#done.pop());
    return this.#undone.at(-1).before;
  }

  redo() {
    this.#done.push(this.#undone.pop());
    return this.#done.at(-1).after;
  }
}
