// Comforts that no page depends on.

// A link with data-swap changes only the part of the page with that id, so the reader keeps their place.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const response = await fetch(link.href).catch(() => null);
  const page = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page && page.getElementById(link.dataset.swap);
  if (!fresh) return location.assign(link.href);

  const stale = document.getElementById(link.dataset.swap);
  const ticked = new Set([...stale.querySelectorAll("input:checked")].map((box) => box.value));
  for (const box of fresh.querySelectorAll("input[type=checkbox]")) box.checked = ticked.has(box.value);
  stale.replaceChildren(...fresh.childNodes);
  history.replaceState(null, "", link.href.split("#")[0] + location.hash);
  document.getElementById(link.id)?.focus({ preventScroll: true });
});

// A chip's menu closes as menus do.
for (const type of ["click", "keydown"]) {
  document.addEventListener(type, (event) => {
    const menu = document.querySelector(".menu[open]");
    if (menu && (type === "click" ? !menu.contains(event.target) : event.key === "Escape")) menu.open = false;
  });
}

// What is wider than a phone starts at the reader's place: this page in the navigation, the focus in a diagram.
for (const here of document.querySelectorAll(".top [aria-current], .hasse .focus a:first-child")) {
  const { left, width } = here.getBoundingClientRect();
  here.closest("nav, figure").scrollLeft += left + (width - innerWidth) / 2;
}
