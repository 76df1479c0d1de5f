// The About tab. Its markup is about.html, with the models' cards that Python has put in.

import { site } from "../page/site.js";
import { element } from "../shared/dom.js";

/** @returns {import("../page/main.js").View} */
export function aboutTab() {
  const node = element("div");
  node.innerHTML = site.about;
  return { node, fields: [] };
}
