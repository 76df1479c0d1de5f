// Small parts that any tab can use, each drawn from the state.

import { button, element, fill, whenChanged } from "../shared/dom.js";
import { cancel } from "./requests.js";
import { replace, state, update } from "./state.js";

/** A box for one of the state's texts. */
export function textBox(field, label, placeholder) {
  let isOverwriting = false;
  const box = element("textarea", {
    "aria-label": label,
    placeholder,
    dir: "auto",
    spellcheck: "false",
    onbeforeinput: () => {
      isOverwriting = box.selectionEnd - box.selectionStart > box.value.length / 2;
    },
    oninput: () => (isOverwriting ? replace : update)({ [field]: box.value }),
  });
  const node = element("label.text-box", { id: field }, element("span", {}, label), box);
  const draw = whenChanged((text) => {
    if (box.value === text) return;
    box.value = text;
    box.scrollTop = 0;
  });
  return { node, draw: () => draw(state[field]) };
}

/** The button that starts a tab's work. It stays what it is, so a double click does no harm. */
export function runButton(id, label, run) {
  return element(
    "button.primary",
    { type: "button", id, title: "Ctrl+Enter", onclick: run },
    label,
  );
}

/**
 * A line that says that a request is running or why it failed, and is otherwise empty.
 * @param {string} route
 * @param {() => void} retry
 * @param {() => void} [giveUp] What Cancel and Close do, besides forgetting the request.
 */
export function statusLine(route, retry, giveUp) {
  const node = element("div.status", { role: "status" });
  const stop = () => {
    cancel(route);
    giveUp?.();
  };
  const draw = whenChanged((working, error, canRetry) => {
    const cancelOnce = ({ detail: clicks }) => clicks < 2 && stop();
    fill(
      node,
      working && element("p.working", {}, working, button("Cancel", cancelOnce)),
      error &&
        element(
          "p.error",
          { role: "alert" },
          error,
          canRetry && button("Try again", retry),
          button("Close", stop),
        ),
    );
  });
  return {
    node,
    /** @param {import("./requests.js").Outcome} outcome @param {string} working */
    draw: ({ isPending, error, canRetry }, working) => draw(isPending && working, error, canRetry),
  };
}

/** What stands where a result would, when there is none for the present inputs. */
export function placeholder(text) {
  return element("p.placeholder", {}, text);
}
