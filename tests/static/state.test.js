import assert from "node:assert/strict";
import { test } from "node:test";
import { canonical, isValid, setAside, withConsequences } from "../../demo/static/page/fields.js";
import { fromFragment, LinkError, toFragment } from "../../demo/static/page/link.js";
import { problemsWith } from "../../demo/static/summarize/option-rules.js";
import { seeded } from "./support.js";

const VIEW = { tab: "summarize", article: "Zoë 😀 <b> #v1.", options: { beam_size: 2 }, word: 3 };

test("a link gives back its view", async () => {
  assert.deepEqual(await fromFragment(await toFragment(VIEW), 100), VIEW);
});

test("a link that is cut or changed is refused, or still gives its own view", async () => {
  const [fragment, random] = [await toFragment(VIEW), seeded(4)];
  for (let round = 0; round < 300; round++) {
    const at = Math.floor(random() * fragment.length);
    const rest = round % 2 ? "" : "Aa0-_%é"[round % 7] + fragment.slice(at + 1);
    const opened = await fromFragment(fragment.slice(0, at) + rest, 100).catch((error) => error);
    if (!(opened instanceof LinkError)) assert.deepEqual(opened, VIEW);
  }
});

test("a link may not hold a wrong value, an unknown field or a huge text", async () => {
  const views = [{ word: -1 }, { stop: 6 }, { constructor: 1 }, { article: "a".repeat(1e6) }];
  for (const view of views) {
    await assert.rejects(fromFragment(await toFragment(view), 1000), LinkError);
  }
});

test("a new article drops what belonged to the old one's summaries, and the same one does not", () => {
  const state = { article: "a", whatIfs: [{}], word: 3, fixedGate: 1 };
  const after = (article) => ({ ...state, ...withConsequences(state, { article }) });
  assert.deepEqual(after("a"), state);
  const { whatIfs, word, fixedGate } = after("b");
  assert.deepEqual([whatIfs, word, fixedGate], [[], null, null]);
});

test("work is set aside once, the latest first", () => {
  const [a, b] = ["a", "b"].map((value) => ({ field: "article", value }));
  assert.deepEqual(setAside([a, b], [b]), [b, a]);
  assert.ok(isValid("earlier", [a, b]));
  assert.equal(canonical({ x: 1, y: 2 }), canonical({ y: 2, x: 1 }));
});

test("an option out of range is explained", () => {
  const schemas = [{ name: "sentences", type: "integer", minimum: 1, maximum: 10 }];
  const said = [0, 1.5, 11, 3].map((sentences) => problemsWith({ sentences }, schemas).sentences);
  assert.deepEqual(said, ["The least is 1.", "Give a whole number.", "The most is 10.", undefined]);
});
