// Work that the server does not have yet. It stays in the browser's storage until it is acknowledged.
// An entry is {key, action, assignment, body, at}, plus `refusal` once the server has turned it down.
// It holds offsets, labels and notes, and never a review's text.

const REFUSED = [400, 409]; // anything else may pass: a restart, a dropped connection, a lapsed sign-in
const RETRY_MS = [500, 1000, 2000, 5000];

export class Outbox {
  /** Why the last attempt failed, while it is still to be retried. */
  failure = null;
  #prefix;
  #send;
  #onChange;
  #overflow = new Map(); // what the storage had no room for, which lasts only as long as the page
  #sending = false;
  #failures = 0;
  #timer = null;
  #unloading = null;

  /** `owner` keeps apart the people who share a browser. `send(entry)` resolves on acknowledgement. */
  constructor(owner, { send, onChange }) {
    [this.#prefix, this.#send, this.#onChange] = [`outbox:${owner}:`, send, onChange];
    addEventListener("storage", onChange);
    addEventListener("beforeunload", (event) => {
      // The next page may be drawn from before an acknowledgement that this one still hears. Leave it the entry.
      this.#unloading = new Promise((stayed) => setTimeout(stayed, 5000));
      if (this.#overflow.size) event.preventDefault();
    });
    for (const type of ["online", "visibilitychange"]) addEventListener(type, () => this.flush());
  }

  /** Oldest first. */
  get entries() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    const stored = keys.map((key) => JSON.parse(localStorage.getItem(key)));
    return [...stored.filter(Boolean), ...this.#overflow.values()].sort((one, other) => one.at - other.at);
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.refusal);
  }

  /** Stores the entry in place of those whose keys it is `replacing`, and sends it within `delay` milliseconds. */
  put(entry, { delay, replacing }) {
    const at = Math.max(Date.now(), (this.entries.at(-1)?.at ?? 0) + 1);
    this.#store({ ...entry, at });
    // Only once the newer work is stored may the older go.
    for (const key of replacing) if (key && key !== entry.key) this.#remove(key);
    if (!delay || !this.#timer) this.#flushIn(delay);
    this.#onChange();
  }

  discard(key) {
    this.#remove(key);
    this.#onChange();
  }

  #remove(key) {
    localStorage.removeItem(this.#prefix + key);
    this.#overflow.delete(key);
  }

  #store(entry) {
    try {
      localStorage.setItem(this.#prefix + entry.key, JSON.stringify(entry));
      this.#overflow.delete(entry.key);
    } catch {
      this.#remove(entry.key);
      this.#overflow.set(entry.key, entry);
    }
  }

  #flushIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  /** Sends one entry at a time, so that they arrive in order. */
  async flush() {
    clearTimeout(this.#timer);
    this.#timer = null;
    if (this.#sending) return;
    this.#sending = true;
    try {
      while (this.waiting.length) await this.#deliver(this.waiting[0]);
      [this.failure, this.#failures] = [null, 0];
    } catch (failure) {
      this.failure = failure;
      this.#flushIn(RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    }
    this.#sending = false;
    this.#onChange();
  }

  async #deliver(entry) {
    let refusal = null;
    try {
      await this.#send(entry);
    } catch (failure) {
      if (!REFUSED.includes(failure.status)) throw failure;
      refusal = failure.message;
    }
    await this.#unloading;
    // Newer work may have taken its place on the way.
    if (!this.entries.some(({ key, at }) => key === entry.key && at === entry.at)) return;
    if (refusal) this.#store({ ...entry, refusal });
    else this.#remove(entry.key);
  }
}
