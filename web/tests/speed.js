// A benchmark, not a test: the speed of WebAssembly as a share of the native engine's.
// Run `scripts/package-web`, then `AINTHU=$PWD/target/release/ainthu node web/tests/speed.js`.

import { it } from "node:test";
import { ainthu, staticHost, visit } from "./harness.js";

const ROUNDS = 7;

it("the bench, by turns native and in the browser", async (test) => {
  await visit((await staticHost()).address, {}, async (person) => {
    await person.press("Settings");
    const shares = [];
    for (let round = 0; round < ROUNDS; round++) {
      const native = ainthu("bench").nps;
      await person.press("Measure its speed");
      await person.sees("#speed", "nodes");
      const [, wasm] = (await person.page.locator("#speed").innerText()).match(/\d+/g);
      shares.push(wasm / native);
      test.diagnostic(`${wasm} nodes a second against ${native}`);
    }
    test.diagnostic(`the median share is ${shares.sort()[(ROUNDS - 1) / 2].toFixed(2)}`);
  });
});
