// A review's text, indexed by code point as the server does. JavaScript's own indices count an emoji twice.

const SPACE = /^[\p{White_Space}\x1c-\x1f]/u; // what Python strips
const WORD = /^[\p{L}\p{N}]/u;
const PAUSE = /[,.;:!?…)\-–—]/;
const graphemes = new Intl.Segmenter();

export class ReviewText {
  /** `hints` are offsets to split at, likeliest first. */
  constructor(text, hints) {
    this.characters = [...text];
    this.hints = hints;
    this.gaps = [...new Set([...wordStarts(text), ...hints])].sort((a, b) => a - b);
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  /** The clause without its outer whitespace. */
  trim(clause) {
    let { start, end } = clause;
    while (start < end && SPACE.test(this.characters[start])) start++;
    while (start < end && SPACE.test(this.characters[end - 1])) end--;
    return { ...clause, start, end };
  }

  /** Every offset at which the clause can be split, in order. */
  gapsIn(clause) {
    return this.gaps.filter(inside(clause));
  }

  hintsIn(clause) {
    return this.hints.filter(inside(clause));
  }

  /** The gaps worth offering: the hints, then those after punctuation. */
  likelyGapsIn(clause) {
    const afterPause = (gap) => PAUSE.test(this.characters[this.trim({ start: 0, end: gap }).end - 1]);
    return [...new Set([...this.hintsIn(clause), ...this.gapsIn(clause).filter(afterPause)])];
  }
}

const inside = ({ start, end }) => (offset) => start < offset && offset < end;

/** Walks whole graphemes, so never yields an offset inside a joined emoji or before an accent. */
function* wordStarts(text) {
  let [offset, beforeLast, last] = [0, " ", " "];
  for (const { segment } of graphemes.segment(text)) {
    if (SPACE.test(last) ? !SPACE.test(segment) : runsOn(beforeLast, last, segment)) yield offset;
    offset += [...segment].length;
    [beforeLast, last] = [last, segment];
  }
}

/** Whether `next` opens a word although the writer left out the space: “helped.then”, “helpedThen”. */
function runsOn(beforeLast, last, next) {
  if (WORD.test(last)) return /^\p{Ll}/u.test(last) && /^\p{Lu}/u.test(next);
  const inNumber = /\d/.test(beforeLast) && /\d/.test(next);
  const opener = SPACE.test(beforeLast) && /["“‘($]/.test(last);
  return WORD.test(next) && !inNumber && !opener && !/['’]/.test(last);
}
