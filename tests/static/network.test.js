import assert from "node:assert/strict";
import { test } from "node:test";
import { mixtureFigures } from "../../demo/static/inspector/arithmetic.js";
import { mixture, windowAround } from "../../demo/static/network/distributions.js";
import { branchTo, columnsOf } from "../../demo/static/search/lanes.js";
import { seeded } from "./support.js";

const NAME = { id: 9, text: "Zorvik", p_vocab: 0, p_copy: 0.8 };
const COMMON = { id: 4, text: "he", p_vocab: 0.6, p_copy: 0.1 };
const RARE = { id: 5, text: "it", p_vocab: 0.3, p_copy: 0 };
const TOKEN = { ...NAME, p_gen: 0.25, contenders: [COMMON, NAME, RARE], candidates: [] };

const ranking = (...args) => mixture(...args).map(({ text, prob }) => `${text} ${prob.toFixed(3)}`);

test("the gate remixes the words, and the written one stays among them", () => {
  assert.deepEqual(ranking(TOKEN, 0.25, 3), ["Zorvik 0.600", "he 0.225", "it 0.075"]);
  assert.deepEqual(ranking(TOKEN, 0, 3), ["Zorvik 0.800", "he 0.100"]);
  assert.deepEqual(ranking(TOKEN, 1, 2), ["he 0.600", "Zorvik 0.000"]);
});

test("a trace without contenders is remixed from its candidates", () => {
  const older = { ...TOKEN, contenders: undefined, candidates: mixture(TOKEN, 0.25, 3) };
  assert.deepEqual(ranking(older, 0.9, 3), ranking(TOKEN, 0.9, 3));
});

test("the article's window fits, holds the peak, and moves only when it must", () => {
  const random = seeded(1);
  for (let round = 0; round < 500; round++) {
    const widths = Array.from({ length: 1 + random() * 30 }, () => 1 + 4 * random());
    const [peak, was] = [0, 0].map(() => Math.floor(random() * widths.length));
    const [start, end] = windowAround(widths, 20, peak, was);
    assert.ok(start <= peak && peak < end && end <= widths.length);
    assert.ok(widths.slice(start, end).reduce((a, b) => a + b) <= 20);
    assert.deepEqual(windowAround(widths, 20, peak, start), [start, end]);
  }
});

test("the printed figures of a step add up, and are near the true ones", () => {
  const random = seeded(2);
  for (let round = 0; round < 2000; round++) {
    const [p_gen, p_copy, p_vocab] = [random(), random() ** 3, random() ** 3];
    const prob = p_gen * p_vocab + (1 - p_gen) * p_copy;
    const texts = mixtureFigures({ p_gen, p_copy, p_vocab, prob });
    const f = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, Number(text)]));
    const half = 0.5 * 10 ** (2 - texts.total.length) + 1e-12;
    assert.ok(Math.abs(f.copied + f.generated - f.total) < 1e-12);
    assert.ok(Math.abs(f.copyGate * f.attention - f.copied) <= half);
    assert.ok(Math.abs(f.gate * f.vocabulary - f.generated) <= half);
    assert.ok(Math.abs(f.total - prob) <= 0.005);
  }
});

test("in a tree of beam 8 and 100 steps, no two hypotheses share a place", () => {
  const random = seeded(3);
  const search = [];
  for (let step = 0; step < 100; step++) {
    for (let rank = 0; rank < 8; rank++) {
      const parent = step ? 8 * (step - 1) + (rank && Math.floor(8 * random())) : null;
      search.push({ parent, section: 0, log_prob: -rank, step: rank ? null : step, end: null });
    }
  }
  const columns = columnsOf(search, 0);
  for (const column of columns) {
    assert.deepEqual(column.map(({ lane }) => lane).sort(), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert.equal(column[0].lane, 0);
  }
  assert.equal(branchTo(columns[99][5]).length, 100);
  assert.deepEqual(columnsOf(search, 1), []);
});
