// Naming key presses so that they mean the same on every keyboard layout.

import { el } from "./dom.js";

const APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const PRINTED = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Ctrl: APPLE ? "⌘" : "Ctrl" };

/** What the press may mean, best first: "e", "Shift+N", "Ctrl+Z", "?", "Space", "Shift+ArrowLeft". */
export function namesOf(event) {
  if (event.altKey || event.isComposing || !event.key) return [];
  const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  const modifiers = control + (event.shiftKey ? "Shift+" : "");
  const letter = (typed) => (modifiers ? modifiers + typed.toUpperCase() : typed.toLowerCase());
  if (event.key === " ") return [`${modifiers}Space`];
  if (event.key.length > 1) return [modifiers + event.key];
  if (/[a-z]/i.test(event.key)) return [letter(event.key)];
  // A Cyrillic or Greek key stands for the Latin letter in its place, and a French “é” for its digit.
  const [, latin, digit] = event.code.match(/^(?:Key(.)|Digit(.))$/) ?? [];
  const inPlace = latin && /\p{L}/u.test(event.key) ? letter(latin) : !modifiers && digit;
  return [control + event.key, inPlace].filter(Boolean);
}

/** Whether the focused element needs this key for itself. */
export function belongsToTarget({ target, key }) {
  if (target.closest("input, textarea, select, dialog")) return true;
  if (target.closest("aside") && /^Arrow/.test(key)) return true;
  return Boolean(target.closest("a, button, summary")) && (key === "Enter" || key === " ");
}

export function keycap(name) {
  const words = name.split("+").map((part) => PRINTED[part] ?? (part.length > 1 ? part : part.toUpperCase()));
  return el("kbd", {}, words.join(" "));
}

/** A held key or a double click, which would go on to act on the next clause, unread. */
export const isRepeat = (event) => event.repeat || (event.type === "click" && event.detail > 1);
