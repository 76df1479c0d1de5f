// The Learn tab: five stops on the visitor's article, each a few sentences beside a live stage.

import { checkButton } from "../check/check.js";
import { Stage } from "../network/stage.js";
import { placeholder, runButton, statusLine } from "../page/parts.js";
import { project } from "../page/projector.js";
import { ask, askOnce, outcome } from "../page/requests.js";
import { site } from "../page/site.js";
import { replace, state, update } from "../page/state.js";
import { button, element, fill, keepingFocus, whenChanged } from "../shared/dom.js";
import { STOPS } from "./stops.js";

// Those of a keyboard, and those that a presenter's remote control sends.
const KEYS = { ArrowDown: 1, PageDown: 1, ArrowUp: -1, PageUp: -1 };

const GATE_IS_FIXED = "You have fixed the gate. Free it to go on with this stop.";

const BARE =
  "Here the network writes unaided. The Summarize tab adds two safety rules: no repeats, and only safe edits of the article’s sentences.";

const request = () => ({ text: state.article, stop: state.stop });
const lesson = () => outcome("lesson", request()).reply;

/** Before or after the stop's one thing to do. */
const scene = () => (state.hasActed && lesson()?.after) || lesson()?.before;

/** The scene's summary again, with the gate where the visitor left it. */
function gateRequest() {
  const { model, options } = scene().view.trace;
  return { text: state.article, model, options: { ...options, force_p_gen: state.fixedGate } };
}

const isGated = () => state.fixedGate !== null && Boolean(scene());
const gatedView = () => (isGated() ? outcome("summarize", gateRequest()).reply : undefined);

async function arrive() {
  if (state.article.trim()) await askOnce("lesson", request());
  if (isGated()) askOnce("summarize", gateRequest());
}

function change(changes) {
  update(changes);
  arrive();
}

function goTo(stop) {
  change({ stop, hasActed: false, fixedGate: null, lessonWord: null, part: STOPS[stop - 1].part });
}

function act(isOn) {
  const { isGate } = STOPS[state.stop - 1];
  change({ hasActed: isOn && !isGate, fixedGate: isOn && isGate ? 1 : null, lessonWord: null });
}

const isAboutCoverage = ({ part }) => part === "coverage";
const isDone = () => (STOPS[state.stop - 1].isGate ? isGated() : state.hasActed);

/** The state that an address such as #learn-3 stands for, if it is one. */
export function stopOfLink(fragment) {
  const stop = Number(fragment.match(/^#learn-(\d)$/)?.[1]);
  if (!STOPS[stop - 1]) return;
  const { part } = STOPS[stop - 1];
  return { tab: "learn", stop, hasActed: false, fixedGate: null, lessonWord: null, part };
}

/** @returns {import("../page/main.js").View} */
export function learnTab() {
  const run = () => ask("lesson", request());
  const status = statusLine("lesson", run);
  const gateStatus = statusLine("summarize", arrive, () => update({ fixedGate: null }));
  const [stops, words, moves] = [element("ol.stops"), element("div.words"), element("div.moves")];
  const live = element("div.live");
  const finding = element("p.finding", { role: "status" });
  const frame = element("div.stage-frame");
  const steps = element("nav", { "aria-label": "Stops" }, stops);
  const bare = element("p.muted.bare", {}, BARE);
  const guide = element("section.card.guide-card", {}, steps, words, finding, live, bare, moves);
  const node = element(
    "div.tab",
    {},
    status.node,
    gateStatus.node,
    element("div.lesson", {}, guide, frame),
  );
  /** @type {Stage | undefined} */
  let stage;

  const showStop = whenChanged((stop) => {
    const { title, text } = STOPS[stop - 1];
    const link = (other, index) => {
      const current = index + 1 === stop && "step";
      const attributes = { href: `#learn-${index + 1}`, name: `stop-${index + 1}` };
      const labels = { title: other.title, "aria-label": `Stop ${index + 1}: ${other.title}` };
      const anchor = element("a", { ...attributes, ...labels, "aria-current": current });
      anchor.append(String(index + 1));
      return element("li", {}, anchor);
    };
    const paragraph = (source) =>
      element("p", {}, ...source.split("*").map((s, i) => (i % 2 ? element("b", {}, s) : s)));
    const leave = () => update({ tab: "summarize" });
    const move = (by) => () => {
      goTo(stop + by);
      steps.scrollIntoView({ block: "nearest" });
    };
    const isLast = stop === STOPS.length;
    frame.parentElement.classList.toggle("is-early", stop <= STOPS.findIndex(isAboutCoverage));
    bare.hidden = stop <= STOPS.findIndex(({ isGate }) => isGate); // not yet the model of Summarize
    fill(stops, ...STOPS.map(link));
    fill(words, element("h2", {}, title), ...text.map(paragraph));
    fill(
      moves,
      button("Back", move(-1), { name: "back", disabled: stop === 1 }),
      button(isLast ? "Finish" : "Next", isLast ? leave : move(1), { name: "next" }),
      !isLast && button("Skip the lesson", leave, { class: "skip" }),
    );
  });

  const showFinding = whenChanged((reply, view, hasDone) => {
    const stop = STOPS[state.stop - 1];
    finding.classList.toggle("after", hasDone && Boolean(reply?.after));
    if (!reply?.after) {
      fill(finding, reply && `This article does not show it: ${stop.lack}.`);
      return fill(live, reply?.offer && offer(reply.offer));
    }
    const word = (text, step) =>
      element(
        "button.quote",
        { type: "button", onclick: () => update({ lessonWord: step }) },
        text,
      );
    // With the gate fixed, the stage has another summary than the one that the facts are about.
    const isOther = !stop.isGate && view !== scene().view;
    const telling = { facts: reply.facts, trace: view.trace, word };
    const tell = (stop.isGate ? view !== scene().view : hasDone) ? stop.after : stop.before;
    fill(finding, ...(isOther ? [GATE_IS_FIXED] : tell(telling)));
    const attributes = { name: "act", class: hasDone ? "action" : "do" };
    const doIt = () => {
      act(!hasDone);
      // On a phone the stage is below the words.
      if (frame.getBoundingClientRect().top > innerHeight / 2) finding.scrollIntoView();
    };
    fill(
      live,
      button(hasDone ? "Undo" : stop.action(reply.facts), doIt, attributes),
      hasDone && state.stop === STOPS.length && checkButton(view.trace),
    );
  });

  const showStage = whenChanged((view, step, isProjected, prompt) => {
    stage?.destroy();
    const host = {
      step,
      isProjected,
      project,
      remember: ({ word = state.lessonWord, part = state.part }) =>
        update({ lessonWord: word, part }),
      fixGate: (fixedGate, lessonWord) => change({ fixedGate, lessonWord }),
    };
    stage = view && new Stage(view, host);
    fill(frame, stage?.node ?? placeholder(prompt));
  });

  addEventListener("keydown", (event) => onProjectorKey(event, node), { capture: true });

  function draw() {
    const now = outcome("lesson", request());
    const view = gatedView() ?? scene()?.view;
    status.draw(now, "The models are writing…");
    gateStatus.draw(isGated() ? outcome("summarize", gateRequest()) : {}, "Writing it again…");
    node.ariaBusy = String(Boolean(now.isPending) || (isGated() && !gatedView()));
    const prompt = now.isPending ? "The model will appear here." : "Press Run to use this article.";
    keepingFocus(node, () => {
      showStop(state.stop);
      showFinding(now.reply, view, isDone());
      showStage(view, scene()?.step, state.isProjected, view ? null : prompt);
    });
    stage?.follow({ word: state.lessonWord, part: state.part });
  }

  return {
    node,
    fields: ["article", "stop", "hasActed", "fixedGate", "lessonWord", "part", "isProjected"],
    controls: runButton("learn", "Run", run),
    canProject: () => true,
    run,
    arrive,
    draw,
  };
}

function offer(example) {
  const use = () => {
    replace({ article: site.examples[example] });
    arrive();
  };
  return button(`Use the “${example}” example, which does`, use, { name: "act", class: "do" });
}

/** Down goes on through the lesson as through slides, and up goes back. */
function onProjectorKey(event, node) {
  const by = KEYS[event.key];
  if (!by || !state.isProjected || !node.isConnected || event.target.closest("input")) return;
  event.preventDefault();
  if (lesson()?.after && isDone() !== by > 0) act(by > 0);
  else if (STOPS[state.stop - 1 + by]) goTo(state.stop + by);
}
