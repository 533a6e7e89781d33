// A coder who knows the answers. It presses keys on the real editor until the clauses are those wanted,
// and gives the number of presses for each review, or null where a wanted boundary is inside a word.
async (cases) => {
  const { Editor } = await import("/static/js/editor/editor.js");
  const { definition: scheme } = JSON.parse(document.getElementById("setup").textContent).scheme;
  let presses, submitted;
  const editor = new Editor(document.getElementById("editor"), { onSubmit: (clauses) => (submitted = clauses) });

  function press(name, times = 1) {
    const key = name.replace("Shift+", "").replace("Space", " ");
    for (let time = 0; time < times; time++, presses++) {
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: name.startsWith("Shift+"), bubbles: true }));
    }
  }

  const step = (prefix, words) => press(prefix + (words < 0 ? "ArrowLeft" : "ArrowRight"), Math.abs(words));
  const wordsBetween = (from, to) => editor.text.gaps.indexOf(to) - editor.text.gaps.indexOf(from);

  // It takes the scissors on offer if they are within three words, and otherwise goes to the next likely place.
  function splitAt(offset) {
    const likely = editor.text.likelyGapsIn(editor.current);
    const near = (gap) => gap !== null && Math.abs(wordsBetween(gap, offset)) <= 3;
    const goal = likely.includes(offset) ? (gap) => gap === offset : near;
    if (likely.some(goal)) while (!goal(editor.marker)) press("Shift+Space");
    if (editor.marker === null) press("Shift+Space");
    step("", wordsBetween(editor.marker, offset));
    press("Space");
  }

  function endAt(offset, boundaries) {
    for (;;) {
      const next = editor.clauses[editor.cursor + 1];
      if (next?.start === offset) return;
      const misplaced = next && !boundaries.includes(next.start) && offset < next.end;
      if (misplaced && Math.abs(wordsBetween(next.start, offset)) <= 2) step("Shift+", wordsBetween(next.start, offset));
      else if (offset < editor.current.end) splitAt(offset);
      else press("Delete");
    }
  }

  return cases.map(({ review, given, wanted }) => {
    editor.open(review, scheme, given);
    presses = 0;
    const boundaries = wanted.slice(1).map(({ start }) => start);
    if (!boundaries.every((offset) => editor.text.gaps.includes(offset) || given.some(({ start }) => start === offset))) return null;
    wanted.forEach((clause, index) => {
      endAt(boundaries[index], boundaries);
      for (const question of scheme.questions) {
        const { key } = question.labels.find(({ value }) => value === clause[question.name]);
        if (question.machine === "polarity" || editor.current[question.name] !== clause[question.name]) press(key);
      }
    });
    press("Enter");
    const reading = (clauses) => JSON.stringify(clauses.map(({ start, end, aspect, polarity }) => [start, end, aspect, polarity]));
    if (reading(submitted) !== reading(wanted)) throw new Error(`Submitted ${reading(submitted)}, not ${reading(wanted)}`);
    return presses;
  });
};
