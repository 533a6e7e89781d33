// Unfinished decisions, kept in this browser from the first change until the server has them.

const { draftOwner } = document.querySelector("[data-draft-owner]").dataset;
const prefix = `adjudication:${draftOwner}:`;

export const read = (review) => JSON.parse(localStorage.getItem(prefix + review));
export const write = (review, draft) => localStorage.setItem(prefix + review, JSON.stringify(draft));
export const discard = (review) => localStorage.removeItem(prefix + review);

/** The ids of the reviews that have a draft. */
export const reviews = () =>
  Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
