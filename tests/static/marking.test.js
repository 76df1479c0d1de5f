import assert from "node:assert/strict";
import { test } from "node:test";
import { pieces, wordsAtFault } from "../../demo/static/check/marking.js";

test("ranges count code points, and where they overlap the first one has the piece", () => {
  const found = pieces("🌉 ab cd ef", [
    [5, 10],
    [2, 7],
  ]);
  assert.deepEqual(
    found.map(({ text, rank }) => `${text}:${rank}`),
    ["🌉 :-1", "ab :1", "cd:0", " ef:0"],
  );
});

test("only a claim that failed has words at fault, and a splice is not among them", () => {
  const reasons = [
    { kind: "model", words: null },
    { kind: "splice", words: [0, 9] },
    { kind: "name", words: [2, 4] },
  ];
  assert.deepEqual(wordsAtFault({ verdict: "not_found", reasons }), [[2, 4]]);
  assert.deepEqual(wordsAtFault({ verdict: "supported", reasons }), []);
});
