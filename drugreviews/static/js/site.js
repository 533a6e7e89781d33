// What every page shares. It loads before the body, so that a chosen theme never flashes.

const page = document.documentElement;
if (localStorage.theme) page.dataset.theme = localStorage.theme;

function switchTheme() {
  const dark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = page.dataset.theme = dark ? "light" : "dark";
}

function copy(button) {
  getSelection().removeAllRanges();
  const source = document.querySelector(button.dataset.copy);
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // The newer clipboard API is missing on plain HTTP, which labs use on their own networks.
  if (document.execCommand("copy")) button.textContent = "Copied";
}

addEventListener("click", ({ target }) => {
  if (target.closest("[data-theme-switch]")) switchTheme();
  if (target.closest("[data-go-back]")) history.back();
  if (target.dataset.copy) copy(target);
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = document.querySelector("meta[name=csrf-token]").content;
});

// By itself, htmx shows nothing when a request fails.
addEventListener("htmx:afterRequest", ({ detail: { xhr, successful } }) => {
  const notice = document.getElementById("request-failed");
  const explained = xhr.getResponseHeader("Content-Type") === "application/json";
  if (successful) notice.hidden = true;
  else if (xhr.status) fail(explained ? JSON.parse(xhr.response).error : "Something went wrong. Reload the page.");
});
for (const name of ["htmx:sendError", "htmx:timeout"]) {
  addEventListener(name, () => fail("The server cannot be reached, so this page may be out of date."));
}

function fail(reason) {
  Object.assign(document.getElementById("request-failed"), { textContent: reason, hidden: false });
}
