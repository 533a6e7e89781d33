const page = document.documentElement;
const domNode = document.getElementById("reference");
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function followTheme() {
  page.classList.toggle("dark-mode", page.dataset.theme ? page.dataset.theme === "dark" : darkSystem.matches);
}

new MutationObserver(followTheme).observe(page, { attributeFilter: ["data-theme"] });
darkSystem.addEventListener("change", followTheme);
followTheme();

// Swagger UI's own layout is a whole page, with a second title and a second <main>.
function insideOurPage({ React: { createElement } }) {
  function Layout({ getComponent }) {
    const parts = ["SvgAssets", "AuthorizeBtnContainer", "operations"].map((name) => getComponent(name, true));
    return createElement("div", { className: "swagger-ui" }, ...parts.map((part) => createElement(part)));
  }
  return { components: { Layout } };
}

const spec = await (await fetch(domNode.dataset.schema)).json();
SwaggerUIBundle({ domNode, spec, plugins: [insideOurPage], layout: "Layout" });
