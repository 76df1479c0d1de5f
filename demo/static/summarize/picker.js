// Choosing a model, by what each is good for and what it costs.

import { site } from "../page/site.js";
import { element, fill, menu, whenChanged } from "../shared/dom.js";

/** @param {(model: string) => void} onChoose */
export function modelPicker(onChoose) {
  const { node, opener, panel } = menu("models", "");
  opener.id = "model";
  const badge = (note) => note?.badge && element("span.badge", {}, note.badge);

  const choice = ([name, note], chosen) => {
    const choose = () => {
      panel.hidePopover();
      onChoose(name);
    };
    return element(
      "button.choice",
      { type: "button", value: name, "aria-pressed": String(name === chosen), onclick: choose },
      element("span.row", {}, element("b", {}, name), badge(note)),
      element("span", {}, note.purpose),
      element("span.muted", {}, note.cost),
    );
  };
  const draw = whenChanged((chosen, isFromFile, notes) => {
    const group = (title, teaches) => {
      const models = Object.entries(notes).filter(([, note]) => note.teaches === teaches);
      const choices = models.map((model) => choice(model, isFromFile ? null : chosen));
      return choices.length > 0 && element("div", {}, element("h3", {}, title), ...choices);
    };
    fill(
      opener,
      element("span.muted", {}, isFromFile ? "From a file" : "Model"),
      element("span.name", {}, chosen),
    );
    fill(panel, group("For summaries", false), group("For teaching: each lacks a part", true));
  });
  return { node, draw: (chosen, isFromFile) => draw(chosen, isFromFile, site.models) };
}
