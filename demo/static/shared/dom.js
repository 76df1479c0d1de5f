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

/** Replace a node's children, leaving out those that are false or null. */
export function fill(node, ...children) {
  node.replaceChildren(...children.filter(Boolean));
}

export function button(label, onclick, attributes = {}) {
  return element("button.action", { type: "button", onclick, ...attributes }, label);
}

/** A titled panel, with any controls on its title's line. */
export function card(name, title, controls, ...body) {
  const header = element("header", {}, element("h2", {}, title), ...controls);
  return element(`section.card.${name}`, {}, header, ...body);
}

/**
 * A row of buttons of which one is chosen.
 * @param {string} label
 * @param {Record<string, string>} choices Each value's label.
 * @param {string} chosen
 * @param {(value: string) => void} onChoose
 */
export function segmented(label, choices, chosen, onChoose) {
  const buttons = Object.entries(choices).map(([value, text]) => {
    const choose = (event) => {
      for (const other of buttons) other.ariaPressed = String(other === event.currentTarget);
      onChoose(value);
    };
    const pressed = String(value === chosen);
    return element("button", { type: "button", "aria-pressed": pressed, onclick: choose }, text);
  });
  const group = element("div.segments", { role: "group", "aria-label": label }, ...buttons);
  return element("div.segmented", {}, element("span.muted", {}, label), group);
}

/** Call `handle` with the index in the data attribute of the token that an event reached, or null. */
export function onToken(container, type, attribute, handle) {
  container.addEventListener(type, (event) => {
    const index = event.target.dataset?.[attribute];
    handle(index === undefined ? null : Number(index));
  });
}

export function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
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
