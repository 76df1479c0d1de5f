// "Copy link", and opening one.

import { button, copy, element, fill, menu } from "../shared/dom.js";
import { fromFragment, isLink, LinkError, toFragment } from "./link.js";
import { address, site } from "./site.js";
import { replace, state } from "./state.js";

const HOLDS = "The link itself holds the text, so the server stores nothing.";
const INSTEAD = "Send a file instead: Export, under a summary, saves it as one page.";
// Each what-if of a link is looked up at every redraw.
const MOST_WHAT_IFS = 100;

/** @param {() => string[]} fieldsNow Those that the open tab is drawn from. */
export function linkMenu(fieldsNow) {
  const { node, panel } = menu("link", "Copy link");
  panel.role = "status";
  panel.addEventListener("beforetoggle", async (event) => {
    if (event.newState !== "open") return;
    fill(panel);
    try {
      const fields = ["tab", ...fieldsNow()];
      if (state.opened && fields.includes("model")) {
        throw new LinkError("This trace came from a file, which a link cannot hold.");
      }
      const view = Object.fromEntries(fields.map((field) => [field, state[field]]));
      const link = address("") + (await toFragment(view));
      const box = element("input", { readonly: true, value: link, "aria-label": "Link" });
      const again = button("Copy", () => copy(link, again));
      box.onfocus = () => box.select();
      fill(panel, element("div.row", {}, box, again), element("p.muted", {}, HOLDS));
      copy(link, again);
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      fill(panel, element("p", {}, `${error.message} ${INSTEAD}`));
    }
  });
  return node;
}

/**
 * Open the link in the address, if there is one.
 * @param {(tab: string) => string[] | undefined} fieldsOf What a link to a tab may set.
 * @returns {Promise<string | undefined>} Why it was refused.
 */
export async function openLink(fieldsOf) {
  const fragment = location.hash;
  if (!isLink(fragment)) return;
  // Or a reload would open it again, over whatever has been done since.
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const { tab, ...view } = await fromFragment(fragment, 2 * site.limits.characters);
    const allowed = fieldsOf(tab);
    const fits = allowed && Object.keys(view).every((field) => allowed.includes(field));
    if (!fits || view.whatIfs?.length > MOST_WHAT_IFS) {
      return "This link is not to a view that this page has.";
    }
    if ("model" in view && !Object.hasOwn(site.models, view.model)) {
      return "This link is for a model that is not offered here, so it was not opened.";
    }
    replace({ tab, ...view, ...("model" in view && { opened: null }) });
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    return error.message;
  }
}
