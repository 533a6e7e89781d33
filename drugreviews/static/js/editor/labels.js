// A clause's answers to the scheme's questions.

import { el } from "./dom.js";

/** What stands for the empty answer to a several-choice question. */
export const NONE = { name: "None of these", key: ".", colour: "grey", symbol: "∅" };

export const asked = (scheme) => ({ ...scheme, questions: scheme.questions.filter((each) => !each.retired) });

export const offered = (question) => question.labels.filter((label) => !label.retired);

// A question may be named like something that every object has, such as “constructor”.
const answerTo = (question, clause) => (Object.hasOwn(clause, question.name) ? clause[question.name] : null);

export const unanswered = (scheme, clause) => scheme.questions.filter((each) => answerTo(each, clause) == null);

export function chosen(question, clause) {
  const values = [answerTo(question, clause)].flat();
  return values.length ? question.labels.filter((label) => values.includes(label.value)) : [NONE];
}

/** The clause once `label` is pressed. In a several-choice question, a second press takes it off. */
export function answer(clause, question, label) {
  if (question.kind !== "several") return { ...clause, [question.name]: label.value };
  if (label === NONE) return { ...clause, [question.name]: [] };
  const before = chosen(question, clause);
  const stays = (each) => before.includes(each) && !each.exclusive && !label.exclusive;
  const after = question.labels.filter((each) => (each === label ? !before.includes(each) : stays(each)));
  return withAnswer(clause, question, after);
}

/** The clause without the answers that this scheme no longer offers. */
export function conform(scheme, clause) {
  const { start, end, meta } = clause;
  return scheme.questions.reduce((result, question) => {
    const labels = chosen(question, clause);
    if (labels[0] === NONE) return answer(result, question, NONE);
    return withAnswer(result, question, labels.filter((label) => !label.retired));
  }, { start, end, ...(meta && { meta }) });
}

function withAnswer(clause, question, labels) {
  const { [question.name]: _, ...rest } = clause;
  if (!labels.length) return rest;
  const values = labels.map((label) => label.value);
  return { ...rest, [question.name]: question.kind === "several" ? values : values[0] };
}

export const symbol = (label) => el("span", { class: "symbol", "aria-hidden": "true" }, label.symbol);

export const chip = (label) => el("span", { class: `chip ${label.colour}` }, symbol(label), label.name);

export const chips = (scheme, clause) => scheme.questions.flatMap((each) => chosen(each, clause).map(chip));
