// Offers concepts while their names are typed, as the combobox of the ARIA Authoring Practices does.

const PAUSE_MS = 90;
const STRATEGY = /[["]|\b(AND|OR|NOT)\b/;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function option({ name, label, kind, count }, id) {
  const alias = name.toLowerCase() === label.toLowerCase() ? "" : element("span", { className: "hint" }, label);
  const papers = element("span", { className: "count" }, count.toLocaleString("en"));
  return element("li", { id, role: "option", className: `dot ${kind}` }, name, alias, papers);
}

function addCompletion(input, number) {
  const list = element("ul", { id: `completions-${number}`, role: "listbox", ariaLabel: "Concepts", hidden: true });
  const wrapper = element("div", { className: "completing" });
  const hadFocus = document.activeElement === input;
  input.replaceWith(wrapper);
  wrapper.append(input, list);
  if (hadFocus) input.focus();
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);

  let texts = []; // what the box would hold after each option
  let active = -1;
  let timer;

  function activate(place) {
    active = place;
    [...list.children].forEach((item, each) => (item.ariaSelected = String(each === place)));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function show({ start = 0, completions = [] } = {}) {
    const before = [...input.value].slice(0, start).join(""); // the offset is in code points
    texts = completions.map(({ name }) => before + name);
    list.replaceChildren(...completions.map((each, place) => option(each, `${list.id}-${place}`)));
    list.hidden = !texts.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  async function look() {
    const typed = input.value;
    if (STRATEGY.test(typed) || typed.length > 500 || !/\S$/.test(typed)) return show();
    const response = await fetch(`${input.dataset.complete}?${new URLSearchParams({ q: typed })}`).catch(() => null);
    const found = response?.ok ? await response.json() : {};
    if (input.value === typed && document.activeElement === input) show(found);
  }

  function choose(place) {
    input.value = texts[place];
    show();
  }

  input.addEventListener("input", () => {
    activate(-1);
    clearTimeout(timer);
    timer = setTimeout(look, PAUSE_MS);
  });
  input.addEventListener("blur", () => show());
  input.addEventListener("keydown", (event) => {
    if (list.hidden) return;
    const step = { ArrowDown: 1, ArrowUp: texts.length }[event.key];
    if (step) activate(((active + 1 + step) % (texts.length + 1)) - 1);
    else if (event.key === "Escape") show();
    else if (event.key === "Enter" && active >= 0) choose(active);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // keeps the focus in the box
    const item = event.target.closest("li");
    if (item) choose([...list.children].indexOf(item));
  });
}

// A box of one line would run a pasted strategy's lines together.
function keepLines(event) {
  const input = event.target;
  const pasted = event.clipboardData.getData("text").trim();
  if (!input.matches(".search input") || !pasted.includes("\n")) return;
  event.preventDefault();
  const value = input.value.slice(0, input.selectionStart) + pasted + input.value.slice(input.selectionEnd);
  const area = element("textarea", { name: input.name, ariaLabel: input.ariaLabel, rows: 6, spellcheck: false, value });
  input.parentElement.replaceWith(area);
  area.focus();
}

document.querySelectorAll("input[data-complete]").forEach(addCompletion);
document.addEventListener("paste", keepLines);
