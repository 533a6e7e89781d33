const page = document.documentElement;
const domNode = document.getElementById("reference");
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function followTheme() {
  page.classList.toggle("dark-mode", page.dataset.theme ? page.dataset.theme === "dark" : darkSystem.matches);
}

new MutationObserver(followTheme).observe(page, { attributeFilter: ["data-theme"] });
darkSystem.addEventListener("change", followTheme);
followTheme();

SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: -1 });
