// The present request as code, to copy.

import { button, copy, element, fill, menu, segmented } from "../shared/dom.js";
import { snippets } from "./snippets.js";

export function snippetsMenu(request, server) {
  const programs = snippets(request, server);
  const code = element("pre", { tabindex: 0, role: "group", "aria-label": "Code" });
  const show = (language) => fill(code, programs[language]);
  const languages = Object.fromEntries(Object.keys(programs).map((name) => [name, name]));
  const copyButton = button("Copy", () => copy(code.textContent, copyButton));
  const choice = segmented("This request in", languages, "Python", show);
  show("Python");
  return menu("snippets", "Code", element("div.row", {}, choice, copyButton), code).node;
}
