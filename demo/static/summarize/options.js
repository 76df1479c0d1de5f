// A control for each option that Python declares: see demo/controls.py.

import { site } from "../page/site.js";
import { state } from "../page/state.js";
import { button, element, fill, menu } from "../shared/dom.js";
import { problemsWith } from "./option-rules.js";

// These stand beside the button, with what an empty one means. The rest are in the menu.
const IN_VIEW = { focus: "name or topic", sentences: "auto" };

export class OptionControls {
  /** @param {(options: Record<string, any>) => void} onChange Gets all that the visitor has set. */
  constructor(onChange) {
    this.onChange = onChange;
    this.controls = site.controls.map((schema) => this.control(schema));
    const nodes = (areInView) =>
      this.controls.filter(({ schema }) => schema.name in IN_VIEW === areInView).map((c) => c.node);
    this.reset = button("Reset all", () => onChange({}));
    this.menu = menu("options", "Options", ...nodes(false), this.reset);
    this.node = element("div.tab-controls", {}, ...nodes(true), this.menu.node);
  }

  control(schema) {
    const { name, description, type } = schema;
    const label = name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
    /** @type {any} */
    const input = schema.enum
      ? element("select", {}, ...schema.enum.map((value) => element("option", {}, value)))
      : element("input", {
          type: { boolean: "checkbox", string: "text" }[type] ?? "number",
          min: schema.minimum,
          max: schema.maximum,
          maxlength: schema.maxLength,
          step: type === "number" && "any",
        });
    input.name = name;
    input.onchange = () => {
      const { [name]: _, ...others } = state.options;
      const value = entered(input);
      // Whatever was set is sent, even if it equals a default. Only an empty box is left out.
      this.onChange(value === "" ? others : { ...others, [name]: value });
    };
    const problem = element("span.problem", { role: "alert" });
    const help = !(name in IN_VIEW) && element("span.muted", {}, description);
    const caption = element("span.caption", {}, label);
    const node = element("label.option", { title: description }, caption, input, help, problem);
    return { schema, input, problem, node };
  }

  /**
   * @param {Record<string, any>} asked The options in the request.
   * @param {Record<string, any>} used Those of its result, which has the rest filled in.
   * @param {Record<string, any>} defaults The model's.
   */
  draw(asked, used, defaults) {
    this.problems = problemsWith(asked, site.controls);
    for (const control of this.controls) {
      const { name } = control.schema;
      const { input, problem } = control;
      const otherwise = used[name] ?? defaults[name] ?? "";
      const isBox = input.type === "text" || input.type === "number";
      const value = asked[name] ?? (isBox ? "" : otherwise);
      // Only when it is new, or a late reply would wipe what is being typed.
      if (value !== control.value) input[input.type === "checkbox" ? "checked" : "value"] = value;
      control.value = value;
      if (isBox) input.placeholder = IN_VIEW[name] ?? otherwise;
      input.ariaInvalid = String(name in this.problems);
      if (problem.textContent !== (this.problems[name] ?? "")) fill(problem, this.problems[name]);
    }
    const count = Object.keys(state.options).filter((name) => !(name in IN_VIEW)).length;
    const label = count ? `Options (${count})` : "Options";
    if (this.menu.opener.textContent !== label) fill(this.menu.opener, label);
    this.reset.disabled = !Object.keys(state.options).length;
  }

  /** If an option is wrong, bring its control into view. Returns whether one is. */
  explainProblem() {
    const wrong = this.controls.find(({ schema }) => schema.name in this.problems);
    if (
      wrong &&
      this.menu.panel.contains(wrong.node) &&
      !this.menu.panel.matches(":popover-open")
    ) {
      this.menu.opener.click();
    }
    return Boolean(wrong);
  }
}

function entered(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "number" && input.value !== "" ? input.valueAsNumber : input.value;
}
