// Changes to clauses. None alters its arguments, so a list once made can be kept for undo.

export const sameSpan = (one, other) => one.start === other.start && one.end === other.end;

/** Two clauses. The second starts with only the answers named in `inherited`. */
export function split(text, clause, offset, inherited) {
  const kept = Object.entries(clause).filter(([name]) => inherited.includes(name));
  return [text.trim({ ...clause, end: offset }), { ...Object.fromEntries(kept), start: offset, end: clause.end }];
}

/** One clause. Where both have an answer the first's stands, and no note or flag is dropped. */
export function merge(first, second) {
  const note = [first.meta?.note, second.meta?.note].filter(Boolean).join("\n");
  return withMeta({ ...second, ...first, end: second.end }, { ...second.meta, ...first.meta, note });
}

/** The two clauses with their boundary one word earlier (-1) or later (1), or null if one would vanish. */
export function moveBoundary(text, first, second, direction) {
  const offset = direction < 0 ? text.gapsIn(first).at(-1) : text.gapsIn(second)[0];
  if (offset === undefined) return null;
  return [text.trim({ ...first, end: offset }), { ...second, start: offset }];
}

/** The list with `run` in place of whatever covered the same text. */
export function replace(text, clauses, run) {
  const [start, end] = [run[0].start, run.at(-1).end];
  const before = clauses.filter((clause) => clause.start < start);
  const after = clauses.filter((clause) => clause.end > end);
  return [
    ...before.map((clause) => (clause.end > start ? text.trim({ ...clause, end: start }) : clause)),
    ...run,
    ...after.map((clause) => (clause.start < end ? text.trim({ ...clause, start: end }) : clause)),
  ];
}

/** The clause with these changes to its meta. An empty note or a lowered flag leaves no trace. */
export function withMeta({ meta, ...clause }, changes) {
  const kept = Object.entries({ ...meta, ...changes }).filter(([, value]) => value !== "" && value !== false);
  return kept.length ? { ...clause, meta: Object.fromEntries(kept) } : clause;
}
