// The About tab. Its markup is about.html, with the models' cards that Python has put in.

import { EQUATIONS } from "../network/equations.js";
import { site } from "../page/site.js";
import { element } from "../shared/dom.js";
import { equation } from "../shared/math.js";

/** @returns {import("../page/main.js").View} */
export function aboutTab() {
  const node = element("div");
  node.innerHTML = site.about;
  for (const gap of node.querySelectorAll("[data-equation]")) {
    gap.append(equation(...EQUATIONS[gap.getAttribute("data-equation")](true)));
  }
  return { node, fields: [] };
}
