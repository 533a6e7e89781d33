// A review's text, indexed by code point as the server does. JavaScript's own indices count an emoji twice.

const SPACE = /^[\p{White_Space}\x1c-\x1f]/u; // what Python strips
const WORD = /^[\p{L}\p{N}]/u;
const PAUSE = /[,.;:!?…)\-–—]/;
const MAY_COMBINE = /[^\0-\u02ff\u2010-\u2027]/; // anything but Latin letters and punctuation

export class ReviewText {
  /** `hints` are offsets to split at, likeliest first. */
  constructor(text, hints) {
    this.characters = [...text];
    this.hints = hints;
    this.gaps = inOrder([...wordStarts(text), ...hints]);
  }

  /** A boundary that has just been removed is the likeliest place to split again. */
  offerFirst(offset) {
    this.hints = [offset, ...this.hints];
    this.gaps = inOrder([offset, ...this.gaps]);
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

export const inOrder = (offsets) => [...new Set(offsets)].sort((a, b) => a - b);

const inside = ({ start, end }) => (offset) => start < offset && offset < end;

// The first use of Intl would add a tenth to the page's loading time, and most reviews can do without.
const graphemes = (text) => (MAY_COMBINE.test(text) ? [...new Intl.Segmenter().segment(text)].map((each) => each.segment) : text);

/** Walks whole graphemes, so never yields an offset inside a joined emoji or before an accent. */
function* wordStarts(text) {
  let [offset, beforeLast, last] = [0, " ", " "];
  for (const segment of graphemes(text)) {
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
