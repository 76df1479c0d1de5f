// The Summarize tab: the request that the state makes, and the inspector for its answer.

import { checkButton } from "../check/check.js";
import { Inspector } from "../inspector/inspector.js";
import { gateChange } from "../inspector/what-if.js";
import { Stage } from "../network/stage.js";
import { call } from "../page/gradio.js";
import { placeholder, runButton, statusLine } from "../page/parts.js";
import { project } from "../page/projector.js";
import { ask, askOnce, outcome } from "../page/requests.js";
import { address, exportHtml, plotly, site } from "../page/site.js";
import { redraw, state, update } from "../page/state.js";
import { element, fill, keepingFocus, whenChanged } from "../shared/dom.js";
import { Reading } from "../shared/reading.js";
import { OptionControls } from "./options.js";
import { modelPicker } from "./picker.js";
import { snippetsMenu } from "./snippets-menu.js";

const ROUTE = "summarize";

/** The view of the trace file that is open, if one is. */
const openedView = () => state.opened && outcome("open_file", { id: state.opened }).reply;

/** What is asked of the server, with the first `depth` what-ifs. */
function request(depth = state.whatIfs.length) {
  const { model, options } = openedView()?.trace ?? {
    model: state.model,
    options: { ...site.options, ...state.options },
  };
  const changes = Object.assign({}, ...state.whatIfs.slice(0, depth).map((one) => one.changes));
  // A gate is fixed to see what the network then does, which the search's rules would hide.
  const rules = changes.force_p_gen != null && site.unaided;
  return { text: state.article, model, options: { ...options, ...changes, ...rules } };
}

const viewAt = (depth) => (depth === 0 && openedView()) || outcome(ROUTE, request(depth)).reply;

/** While a what-if is on its way, the summary that it changes stays in view. */
function shownDepth() {
  const depth = state.whatIfs.length;
  return depth > 0 && !viewAt(depth) ? depth - 1 : depth;
}

/** @returns {import("../page/main.js").View} */
export function summarizeTab() {
  /** @param {typeof askOnce} send */
  async function submit(send) {
    if (options.explainProblem()) return;
    const reply = await send(ROUTE, request());
    if (!reply) return;
    site.models = reply.models;
    redraw();
    // A link to a what-if brings neither it nor the summary that it is shown beside.
    const depth = state.whatIfs.length;
    if (depth > 0 && viewAt(depth) && !viewAt(depth - 1)) askOnce(ROUTE, request(depth - 1));
  }
  const run = () => {
    update({ opened: null, whatIfs: [] });
    submit(ask);
  };
  const arrive = () => {
    const waitsForButton = !state.article.trim() || site.models[request().model]?.download > 0;
    if (!waitsForButton && !viewAt(state.whatIfs.length)) submit(askOnce);
  };
  const change = (changes) => {
    update({ ...changes, opened: null });
    arrive();
  };
  const goBack = () => {
    update({ whatIfs: state.whatIfs.slice(0, -1), word: null });
    arrive();
  };

  /** @type {import("../inspector/inspector.js").Host} */
  const host = {
    plotly,
    exportHtml,
    heads: fetchHeads,
    remember: update,
    project: () => project(true),
    actions: (trace) => [checkButton(trace), snippetsMenu(request(shownDepth()), address(""))],
    decode(changes, description, word = null) {
      const whatIfs = [...state.whatIfs.slice(0, shownDepth()), { changes, description }];
      update({ whatIfs, word });
      submit(askOnce);
    },
    setOptions: (changes) => change({ options: { ...state.options, ...changes } }),
  };

  const picker = modelPicker((model) => change({ model }));
  const options = new OptionControls((chosen) => change({ options: chosen }));
  const status = statusLine(
    ROUTE,
    () => submit(ask),
    () => shownDepth() < state.whatIfs.length && goBack(),
  );
  const result = element("div", { id: "result" });
  /** @type {any} An Inspector or, on a projector, a Stage. */
  let inspector;

  function stage(view) {
    const fixGate = (gate, step) => host.decode(...gateChange(gate), step);
    return new Stage(view, {
      step: new Reading(view.trace).restingStep(),
      isProjected: true,
      remember: update,
      fixGate: view.lacks.decoding ? null : fixGate,
      project,
    });
  }
  const canProject = () => Boolean(viewAt(shownDepth())?.network);

  // `abandoned` is among the arguments so that a what-if which is given up has its control put back.
  const show = whenChanged((view, before, description, isProjected, _abandoned, prompt) => {
    const scrolled = inspector?.article?.node.scrollTop;
    const isSameText = view && inspector?.view?.trace.text === view.trace.text;
    inspector?.destroy();
    const whatIf = description && { before, description, goBack };
    inspector = isProjected ? stage(view) : view && new Inspector(view, host, whatIf);
    fill(result, inspector?.node ?? placeholder(prompt));
    if (isSameText && scrolled) inspector.article?.node.scrollTo(0, scrolled);
  });
  let abandoned = 0;
  let wasWaiting = false;

  function draw() {
    const depth = shownDepth();
    const [view, now] = [viewAt(depth), outcome(ROUTE, request())];
    const isWaiting = depth < state.whatIfs.length;
    if (wasWaiting && !isWaiting) abandoned++;
    wasWaiting = isWaiting;

    const { model, options: asked } = request(0);
    picker.draw(model, Boolean(openedView()));
    options.draw(asked, viewAt(0)?.trace.options ?? {}, site.models[model]?.defaults ?? {});
    status.draw(now, working(model, isWaiting));
    const description = state.whatIfs
      .slice(0, depth)
      .map((whatIf) => whatIf.description)
      .join(", then ");
    const before = depth > 0 ? viewAt(depth - 1) : null;
    const isProjected = state.isProjected && canProject();
    result.ariaBusy = String(Boolean(now.isPending));
    keepingFocus(result, () => {
      show(
        view,
        before,
        description,
        isProjected,
        abandoned,
        view ? null : prompt(model, now.isPending),
      );
      inspector?.follow(state);
    });
  }

  const controls = [options.node, picker.node, runButton("summarize", "Summarize", run)];
  return {
    node: element("div.tab", {}, status.node, result),
    fields: [
      "article",
      "model",
      "options",
      "whatIfs",
      "word",
      "coloring",
      "shading",
      "panel",
      "part",
      "isProjected",
    ],
    canProject,
    controls: element("div.tab-controls", {}, ...controls),
    run,
    arrive,
    draw,
  };
}

/** Not kept with the other results: it is large, and is asked for again when it is wanted. */
async function fetchHeads({ text, model, options, tokens }, signal) {
  const [summary, starts] = ["id", "attention_start"].map((key) => tokens.map((t) => t[key]));
  for await (const reply of call("heads", { text, model, options, summary, starts }, signal)) {
    return reply;
  }
}

function working(model, isWhatIf) {
  if (isWhatIf) return `Decoding with ${state.whatIfs.at(-1).description}…`;
  const megabytes = site.models[model]?.download;
  if (megabytes) return `${model} is fetching its ${megabytes.toLocaleString("en")} MB, once…`;
  return `${model} is writing…`;
}

function prompt(model, isPending) {
  if (isPending) return "The summary will appear here.";
  if (!state.article.trim()) return "Paste an article above, or choose an example.";
  return `Press Summarize, and ${model} will write this article’s summary. ${site.models[model]?.cost ?? ""}`;
}
