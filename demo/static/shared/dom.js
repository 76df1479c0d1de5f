// Building elements. Text only ever goes in as text nodes, so nothing a user wrote becomes markup.

/**
 * @template {string} Selector
 * @param {Selector} selector A tag and its classes, as in "button.quiet".
 * @param {Record<string, any>} [attributes] Those named "on..." are listeners; false is left out.
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {Made<Selector>}
 */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
  return /** @type {Made<Selector>} */ (node);
}

/** The same for a drawing, with no listeners. */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return /** @type {SVGElement} */ (node);
}

/** Replace a node's children, leaving out those that are false or null. */
export function fill(node, ...children) {
  node.replaceChildren(...children.filter(Boolean));
}

export function button(label, onclick, attributes = {}) {
  return element("button.action", { type: "button", onclick, ...attributes }, label);
}

/**
 * Skips a call whose arguments are those of the last, so that a redraw costs only what changed.
 * @param {(...values: any[]) => void} draw
 */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    if (last && values.every((value, index) => value === last[index])) return;
    last = values;
    draw(...values);
  };
}

/** If `redraw` replaces the control that has the focus, the new one of the same name gets it. */
export function keepingFocus(container, redraw) {
  const focused = container.querySelector(":focus");
  redraw();
  const name = focused && !focused.isConnected && focused.getAttribute("name");
  if (name) container.querySelector(`[name="${name}"]`)?.focus({ preventScroll: true });
}

/** A button and the panel that it opens. The browser closes that on Esc or a click elsewhere. */
export function menu(name, label, ...content) {
  const panel = element(`div.menu.${name}`, { popover: "auto" }, ...content);
  const opener = button(label, null, { class: "action opener", "aria-haspopup": "true" });
  opener.popoverTargetElement = panel;
  panel.addEventListener("beforetoggle", () => {
    const { right, bottom } = opener.getBoundingClientRect();
    panel.style.setProperty("--top", `${bottom + scrollY + 6}px`);
    panel.style.setProperty("--right", `${right}px`);
  });
  return { opener, panel, node: element("span.with-menu", {}, opener, panel) };
}

/** Put text on the clipboard, and say on the button whether that worked. */
export async function copy(text, control) {
  control.dataset.label ??= control.textContent;
  try {
    await navigator.clipboard.writeText(text);
    control.textContent = "Copied";
  } catch {
    control.textContent = "Not allowed here"; // the clipboard needs HTTPS or localhost
  }
  setTimeout(() => fill(control, control.dataset.label), 1500);
}

/**
 * Call `draw` when a node is in view and its width or the theme is new. Returns what ends that.
 * `rootMargin` is how far beyond the window still counts as in view.
 */
export function whenSeen(node, draw, rootMargin = "0px") {
  let isInView = false;
  const drawLook = whenChanged(() => draw());
  const look = () => isInView && drawLook(node.clientWidth, document.body.className);
  const notice = (entries) => {
    isInView = entries.at(-1).isIntersecting;
    look();
  };
  const seen = new IntersectionObserver(notice, { rootMargin });
  const [size, theme] = [new ResizeObserver(look), new MutationObserver(look)];
  seen.observe(node);
  size.observe(node);
  theme.observe(document.body, { attributeFilter: ["class"] });
  return () => {
    for (const observer of [seen, size, theme]) observer.disconnect();
  };
}

/** Follow the system's theme, unless the address names one, as the Hub's does for a Space. */
export function followTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const asked = new URLSearchParams(location.search).get("__theme");
  const follow = () =>
    document.body.classList.toggle("dark", asked === "dark" || (asked !== "light" && dark.matches));
  dark.onchange = follow;
  follow();
}

/** A titled panel, with any controls on its title's line. */
export function card(name, title, controls, ...body) {
  const header = element("header", {}, element("h2", {}, title), ...controls);
  return element(`section.card.${name}`, {}, header, ...body);
}

/**
 * A row of buttons of which one is chosen. Its `show` marks another as chosen.
 * @param {string} label
 * @param {Record<string, string>} choices Each value's label.
 * @param {string} chosen
 * @param {(value: string) => void} onChoose
 */
export function segmented(label, choices, chosen, onChoose) {
  const buttons = Object.entries(choices).map(([value, text]) => {
    const choose = () => {
      show(value);
      onChoose(value);
    };
    return element("button", { type: "button", value, onclick: choose }, text);
  });
  const show = (value) => {
    for (const choice of buttons) choice.ariaPressed = String(choice.value === value);
  };
  show(chosen);
  const group = element("div.segments", { role: "group", "aria-label": label }, ...buttons);
  const node = element("div.segmented", {}, element("span.muted", {}, label), group);
  return Object.assign(node, { show });
}

/** Call `handle` with the index in the data attribute of the token that an event reached, or null. */
export function onToken(container, type, attribute, handle) {
  container.addEventListener(type, (event) => {
    const index = event.target.dataset?.[attribute];
    handle(index === undefined ? null : Number(index));
  });
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A probability to two decimals, or more where two would show a small one as zero. */
export function decimal(value) {
  if (value == null) return "unknown";
  if (value === 0 || value >= 0.005) return value.toFixed(2);
  return value >= 0.0005 ? value.toFixed(3) : "<0.001";
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
