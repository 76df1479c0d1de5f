import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { thumbnail, unpackHeads, withHead } from "../../demo/static/inspector/head-weights.js";

/** @type {any[]} The second step is of a later, shorter section. */
const tokens = [
  { origin: "copied", source_index: 2, attention_start: 0, attention: [0, 0, 1] },
  { origin: "copied", source_index: 7, attention_start: 7, attention: [1, 0] },
  { origin: "generated", source_index: 8, attention_start: 7, attention: [0, 1] },
];
const [first, second] = [
  [255, 0, 0, 0, 255, 0, 0, 255, 0],
  [0, 0, 255, 51, 0, 0, 0, 0, 0],
];
const weights = deflateSync(Uint8Array.from([...first, ...second])).toString("base64");
const heads = await unpackHeads({ by_layer: [1, 1], width: 3, weights }, tokens);

test("a head scores its attention on the copied words alone", () => {
  assert.deepEqual(
    heads.map(({ layer, head, score }) => [layer, head, score]),
    [
      [1, 1, 0],
      [2, 1, 0.6],
    ],
  );
});

test("a head takes the pointer's place, and its peaks outlive shrinking", () => {
  const trace = withHead(/** @type {any} */ ({ tokens }), heads[1]);
  assert.deepEqual(trace.tokens[1].attention, [0.2, 0]);
  assert.deepEqual([...thumbnail(heads[1], 2, 1)], [51, 255]);
});
