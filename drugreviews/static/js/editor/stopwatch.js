// The time spent on a review. Time on another tab, and any long pause, is left out.

const LONGEST_PAUSE_S = 90;

export class Stopwatch {
  #seconds = 0;
  #lastSign = null;

  constructor() {
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
      addEventListener(type, () => this.#count(), { capture: true, passive: true });
    }
  }

  start(seconds) {
    this.#count();
    this.#seconds = seconds;
  }

  get seconds() {
    return Math.round(this.#seconds * 10) / 10;
  }

  #count() {
    // The wall clock, because the page's own may stand still while a laptop sleeps.
    const now = Date.now();
    const pause = (now - (this.#lastSign ?? now)) / 1000;
    if (pause > 0 && pause <= LONGEST_PAUSE_S) this.#seconds += pause;
    this.#lastSign = document.hidden ? null : now;
  }
}
