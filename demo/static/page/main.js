// The page: a bar of tabs, the one article, and the open tab's view. All is drawn from the state.

import { aboutTab } from "../about/about.js";
import { checkTab } from "../check/check.js";
import { compareTab } from "../compare/compare.js";
import { learnTab, stopOfLink } from "../learn/learn.js";
import { PointsTab } from "../points/points.js";
import { button, element, fill, followTheme } from "../shared/dom.js";
import { summarizeTab } from "../summarize/summarize.js";
import { Entry } from "./entry.js";
import { restoreResults } from "./requests.js";
import { savedMenu } from "./saved.js";
import { linkMenu, openLink } from "./sharing.js";
import { state, subscribe, update } from "./state.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} node
 * @property {string[]} fields Those of the state that it is drawn from, which a link to it holds.
 * @property {() => void} [draw] After every change, while its tab is open.
 * @property {() => void} [arrive] Its tab has opened, or inputs have come other than by typing.
 * @property {() => void} [run] What its button does, and Ctrl+Enter.
 * @property {() => boolean} [canProject] Whether it has a stage to fill the screen with.
 * @property {HTMLElement} [controls] Stand under the article's box.
 * @property {HTMLElement} [beside] Stands beside that box.
 */

/** @type {Map<string, {label: string, view: View}>} */
const TABS = new Map([
  ["summarize", { label: "Summarize", view: summarizeTab() }],
  ["learn", { label: "Learn", view: learnTab() }],
  ["compare", { label: "Compare", view: compareTab() }],
  ["check", { label: "Check", view: checkTab() }],
  ["points", { label: "Pointer Network", view: new PointsTab() }],
  ["about", { label: "About", view: aboutTab() }],
]);

const openView = () => TABS.get(state.tab).view;
const arrive = () => openView().arrive?.();

const tabs = [...TABS].map(([name, { label }]) => {
  const open = () => update({ tab: name });
  const attributes = { role: "tab", id: `tab-${name}`, "aria-controls": "view", onclick: open };
  // A phone has room for a label's first word only.
  const [first, rest] = label.split(/(?= )/);
  const words = [first, rest && element("span", {}, rest)];
  return element("button", { type: "button", "aria-label": label, ...attributes }, ...words);
});
const tabList = element("div.tabs", { role: "tablist", onkeydown: moveAlongTabs }, ...tabs);
const entry = new Entry(arrive);
const saved = savedMenu((field) => {
  const [owner] = [...TABS].find(([, { view }]) => view.fields.includes(field)) ?? [];
  if (owner && !openView().fields.includes(field)) update({ tab: owner });
  arrive();
});
const refusal = element("div.status");
const panel = element("div", { role: "tabpanel", id: "view" });
let drawnTab;

function draw() {
  const view = openView();
  const isNew = drawnTab !== state.tab;
  drawnTab = state.tab;
  if (isNew) {
    for (const tab of tabs) {
      const isOpen = tab.id === `tab-${state.tab}`;
      tab.ariaSelected = String(isOpen);
      tab.tabIndex = isOpen ? 0 : -1;
    }
    panel.setAttribute("aria-labelledby", `tab-${state.tab}`);
    fill(panel, view.node);
  }
  entry.node.hidden = !view.fields.includes("article");
  document.body.classList.toggle("projector", state.isProjected && Boolean(view.canProject?.()));
  entry.draw(view);
  saved.draw();
  view.draw?.();
  if (isNew) arrive();
}

function moveAlongTabs(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by) return;
  const next = tabs.at((tabs.indexOf(event.target) + by) % tabs.length);
  next.focus();
  next.click();
}

async function followLink() {
  const stop = stopOfLink(location.hash);
  if (stop) {
    history.replaceState(null, "", location.pathname + location.search);
    update(stop);
  }
  const reason = await openLink((tab) => TABS.get(tab)?.view.fields);
  const close = button("Close", () => fill(refusal));
  fill(refusal, reason && element("p.error", { role: "alert" }, reason, close));
}

entry.node.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || event.shiftKey)) return;
  event.preventDefault();
  openView().run();
});
addEventListener("hashchange", () => followLink().then(arrive));

followTheme();
if (!TABS.has(state.tab)) update({ tab: "summarize" });
await Promise.all([restoreResults(), followLink()]);
const tools = element(
  "div.actions",
  {},
  linkMenu(() => openView().fields),
  saved.node,
);
document.querySelector(".masthead").append(tabList, tools);
const main = document.querySelector("main");
fill(main, refusal, entry.node, panel);
// A result fills what is left of the screen, which is less when the toolbar wraps.
const measure = () => main.style.setProperty("--above", `${panel.offsetTop + 10}px`);
new ResizeObserver(measure).observe(entry.node);
subscribe(draw);
draw();
