// What the keys do. Buttons name a command by its key, and the list of keys is drawn from here.
// A command that `repeats` may be held down; one that is not `possible` greys its button.

import { NONE, offered } from "./labels.js";

export function labelCommands(editor) {
  return editor.scheme.questions.flatMap((question) =>
    choices(question).map((label) => ({ key: label.key, run: () => editor.choose(question, label) })),
  );
}

export const choices = (question) => [...offered(question), ...(question.kind === "several" ? [NONE] : [])];

export function editingCommands(editor) {
  const { unit } = editor.scheme;
  const go = (by) => ({ repeats: true, run: () => editor.moveTo(editor.cursor + by) });
  return [
    { key: "ArrowUp", title: `Previous ${unit}`, ...go(-1) },
    { key: "ArrowDown", title: `Next ${unit}`, ...go(1) },
    { key: "Enter", title: "Submit", run: () => editor.submit() },
    ...(editor.review.locked ? [] : boundaryCommands(editor, unit)),
    { key: "Shift+N", title: "Write a note", run: () => editor.writeNote() },
    { key: "Shift+U", title: "Flag as unsure", run: () => editor.toggleUnsure() },
    { key: "Ctrl+Z", title: "Undo", repeats: true, possible: () => editor.history.canUndo, run: () => editor.undo() },
    { key: "Ctrl+Shift+Z", title: "Redo", ...redo(editor) },
    { key: "Ctrl+Y", ...redo(editor) },
  ];
}

const redo = (editor) => ({ repeats: true, possible: () => editor.history.canRedo, run: () => editor.redo() });

function boundaryCommands(editor, unit) {
  const splits = (run) => ({ possible: () => editor.text.gapsIn(editor.current).length > 0, run });
  const hasNext = () => editor.cursor < editor.clauses.length - 1;
  const mark = (by) => ({ repeats: true, ...splits(() => editor.stepMarker(by)) });
  const end = (by) => ({ repeats: true, possible: hasNext, run: () => editor.moveEnd(by) });
  return [
    { key: "Space", title: "Split at the scissors", ...splits(() => editor.split()) },
    { key: "Shift+Space", title: "Scissors to the next likely place", ...splits(() => editor.nextLikelyMarker()) },
    { key: "ArrowLeft", title: "Scissors one word back", ...mark(-1) },
    { key: "ArrowRight", title: "Scissors one word on", ...mark(1) },
    {
      key: "Backspace",
      title: `Merge with the ${unit} above`,
      possible: () => editor.cursor > 0,
      run: () => editor.merge(editor.cursor - 1),
    },
    { key: "Delete", title: `Merge with the ${unit} below`, possible: hasNext, run: () => editor.merge(editor.cursor) },
    { key: "Shift+ArrowLeft", title: `End the ${unit} a word sooner`, ...end(-1) },
    { key: "Shift+ArrowRight", title: `End the ${unit} a word later`, ...end(1) },
  ];
}
