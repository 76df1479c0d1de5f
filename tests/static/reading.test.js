import assert from "node:assert/strict";
import { test } from "node:test";
import { decimal } from "../../demo/static/shared/dom.js";
import { differences, Reading } from "../../demo/static/shared/reading.js";
import { stepAfterKey } from "../../demo/static/shared/summary.js";
import { traceOf } from "./support.js";

const TRACE = traceOf("😀 Zorvik met 𝒳", "Zorvik waved\n𝒳", [
  { origin: "copied", source_index: 1, attention: [0.25, 0.75] },
  { attention_start: 1, attention: [0.5, 0.25, 0.25] },
  { origin: "copied", source_index: 3, attention_start: 3, attention: [1] },
]);

test("offsets count code points", () => {
  assert.deepEqual(new Reading(TRACE).words, ["😀", "Zorvik", "met", "𝒳"]);
});

test("a row of attention starts where its token says", () => {
  const reading = new Reading(TRACE);
  assert.deepEqual([reading.weight(1, 0), reading.weight(1, 1)], [0, 0.5]);
  assert.deepEqual([reading.peak(2), reading.keenestStep(2)], [3, 1]);
});

test("coverage sums the earlier steps of the same section", () => {
  const coverage = (trace, step) => Object.fromEntries(new Reading(trace).coverage(step));
  assert.deepEqual(coverage(TRACE, 0), {});
  assert.deepEqual(coverage(TRACE, 2), { 0: 0.25, 1: 1.25, 2: 0.25, 3: 0.25 });
  const split = { ...TRACE, sections: [{ tokens: [0, 2] }, { tokens: [2, 3] }] };
  assert.deepEqual(coverage(split, 2), {});
  assert.equal(coverage(split, null)[3], 1.25);
});

test("a copied word leads to its summary sentence", () => {
  assert.deepEqual(Object.fromEntries(new Reading(TRACE).copies()), { 1: 0, 3: 1 });
});

test("two summaries differ by what is outside their longest common subsequence", () => {
  assert.deepEqual(differences([..."abcd"], [..."axcde"]), [new Set([1]), new Set([1, 4])]);
});

test("keys move the selection and stop at the ends", () => {
  const moves = ["ArrowLeft", "ArrowRight", "End", "x"].map((key) => stepAfterKey(key, 0, 5));
  assert.deepEqual(moves, [0, 1, 4, undefined]);
  assert.equal(stepAfterKey("ArrowRight", 4, 5), 4);
});

test("a small probability is never shown as zero", () => {
  assert.deepEqual([0, 0.0001, 0.002, 0.5].map(decimal), ["0.00", "<0.001", "0.002", "0.50"]);
});
