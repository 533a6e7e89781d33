// Notes the time of each key press, of the first frame that shows each review, and of each acknowledgement.

window.watched = {};
addEventListener("keydown", (event) => (watched.pressed = event.timeStamp), true);

requestAnimationFrame(function look() {
  const clause = document.querySelector(".clause");
  const review = clause?.checkVisibility() && clause.querySelector(".chip") && clause.textContent.match(/R\d+/)[0];
  if (review && review !== watched.review) Object.assign(watched, { review, shown: performance.now() });
  requestAnimationFrame(look);
});

addEventListener("DOMContentLoaded", () => {
  const status = document.getElementById("save-status");
  const note = () => status.textContent === "Saved" && (watched.saved = performance.now());
  new MutationObserver(note).observe(status, { childList: true });
});
