// Any link opens whole or is refused with a sentence. FUZZ_ROUNDS makes the run longer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { canonical, FIELDS, isValid } from "../../demo/static/page/fields.js";
import { fromFragment, LinkError } from "../../demo/static/page/link.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 400);
const NAMES = [...Object.keys(FIELDS), "field", "value", "changes", "__proto__", "constructor"];
const SCALARS = ["null", "true", "-1", "7", "0.5", "1e999", '""', '"tsp"', '"\\ud800</script>"'];

let seed = 1;
function below(limit) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}
const oneOf = (items) => items[below(items.length)];
const few = (make) => Array.from({ length: below(3) }, make).join(",");
const nested = (open, close, depth) => `${open.repeat(depth)}[]${close.repeat(depth)}`;

// As text, since it must hold what JSON.stringify would not write.
const record = (depth) => `{${few(() => `"${oneOf(NAMES)}":${json(depth - 1)}`)}}`;
function json(depth) {
  if (below(60) === 0) {
    return oneOf([
      () => `{"a":${nested("[", "]", 10 ** below(6))}}`,
      () => nested('[{"field":"earlier","value":', "}]", 10 ** below(5)),
      () => `"${"a".repeat(10 ** below(7))}"`,
    ])();
  }
  if (depth <= 0 || below(2)) return oneOf(SCALARS);
  return below(2) ? record(depth) : `[${few(() => json(depth - 1))}]`;
}

function damaged(link) {
  const place = below(link.length);
  const inserted = oneOf(["", "A", "_", "%", " ", "=", "é", "\0"]);
  return link.slice(0, place) + inserted + link.slice(place + oneOf([0, 1, link.length]));
}

const packed = (text) => `#v1.${deflateSync(text).toString("base64url")}`;

test("a link of any content opens to valid fields, or is refused", async () => {
  let opened = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const link = packed(below(10) ? record(4) : json(2));
    const fields = await fromFragment(below(4) ? link : damaged(link), 200_000).catch((error) => {
      assert.ok(error instanceof LinkError, `round ${round}: ${error}`);
    });
    for (const [field, value] of Object.entries(fields ?? {})) {
      assert.ok(isValid(field, value) && canonical(value).length <= 200_000);
      opened++;
    }
  }
  assert.ok(opened > ROUNDS / 100);
});

test("a link whose values nest without end is refused", async () => {
  for (const depth of [2_000, 100_000]) {
    const link = packed(`{"options":{"a":${nested("[", "]", depth)}}}`);
    await assert.rejects(fromFragment(link, 200_000), LinkError);
  }
});
