// YASGUI's editor and its view of results, in place of the plain form. Neither asks any other server for anything.

const { Yasqe, Yasr } = Yasgui;
const LONGEST_ADDRESS = 4000;

const form = document.querySelector("#query");
const answer = document.querySelector("#answer");
const { base, page, resolver } = form.dataset;
const prefixes = JSON.parse(form.dataset.prefixes);

// Its own completers look names up on the web.
Yasqe.defaults.autocompleters = ["variables"];
Yasqe.forkAutocompleter("prefixes", {
  name: "own-prefixes",
  persistenceId: null,
  get: () => Object.entries(prefixes).map(([name, iri]) => `${name}: <${iri}>`),
});

const editor = new Yasqe(document.querySelector("#editor"), {
  value: form.query.value.trimEnd(),
  requestConfig: { endpoint: form.action },
  screenReaderLabel: "Query",
  persistenceId: null,
  createShareableLink: null,
  consumeShareLink: null,
  showQueryButton: false,
  resizeable: false,
  editorHeight: "auto",
});
const results = new Yasr(answer, {
  persistenceId: null,
  plugins: { table: { dynamicConfig: { compact: true, isEllipsed: false } } },
  prefixes: () => ({ ...prefixes, paper: `${base}paper/`, class: `${base}class/`, ...editor.getPrefixesFromQuery() }),
});
form.query.hidden = answer.hidden = true;
document.querySelector("#keys").hidden = false;

const run = () => editor.query().catch(() => {}); // a failure is shown as a response
form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});

editor.on("queryResponse", (_, response, duration) => {
  answer.hidden = false;
  results.setResponse(response, duration);
  const address = `${page}?${new URLSearchParams({ query: editor.getValue() })}`;
  if (editor.getValue() !== form.query.value.trimEnd() && address.length < LONGEST_ADDRESS) {
    history.replaceState(null, "", address);
  }
});

// The library's own IRIs open on this server, whatever their base. Of the others, only the web's become links.
new MutationObserver(() => {
  for (const link of answer.querySelectorAll("a.iri[href]:not([data-checked])")) {
    const iri = link.getAttribute("href");
    link.dataset.checked = "";
    link.removeAttribute("target");
    if (iri.startsWith(base)) link.href = resolver + iri.slice(base.length);
    else if (!/^https?:/i.test(iri)) link.removeAttribute("href");
  }
  answer.querySelector(".tableSizer")?.setAttribute("aria-label", "Page size");
}).observe(answer, { childList: true, subtree: true });

if ("run" in form.dataset) run();
