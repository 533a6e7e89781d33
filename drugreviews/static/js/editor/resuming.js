// Where a coder left off: the newest of the browser's unsent work, the server's draft and the review as served.

import { sameSpan } from "./clauses.js";
import { asked, conform } from "./labels.js";

/** The task with any work on it that is still in the outbox. */
export function withUnsent(task, entries) {
  const entry = entries.findLast(({ assignment, body }) => assignment === task.id && body.clauses);
  if (!entry) return task;
  const { clauses, seconds, revision } = entry.body;
  // The coder is told why it was refused, so submitting it again may replace what the server has.
  if (entry.refusal) return { ...task, draft: { clauses, seconds }, refused: entry };
  if (entry.action === "draft") return { ...task, draft: { clauses, seconds }, revision };
  return { ...task, clauses, draft: null, revision: revision + 1, submitted: true };
}

/** The clauses to open. A draft may be older than a change to the scheme, or than the locking of boundaries. */
export function openingClauses({ clauses, draft, review, submitted }, scheme) {
  const drafted = (clause) => draft.clauses.find((each) => sameSpan(each, clause)) ?? clause;
  const latest = !draft ? clauses : review.locked ? clauses.map(drafted) : draft.clauses;
  // A retired label stays valid in a coding that already has it.
  const inUse = (question) => ({ ...question, labels: question.labels.map((label) => ({ ...label, retired: false })) });
  const allowed = asked(submitted ? { questions: scheme.questions.map(inUse) } : scheme);
  return latest.map((clause) => conform(allowed, clause));
}
