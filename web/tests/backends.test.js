// What only one of the two back ends does.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ainthu, folder, nativeHost, Person, ROOT, staticHost, visit } from "./harness.js";

it("the static page is small, fetches one rule's weights, and then works offline", async (test) => {
  const host = await staticHost();
  await visit(host.address, {}, async (person) => {
    await person.point("h8");
    await person.counts("#board .stone", 2);
    const bytes = host.sent.reduce((sum, it) => sum + it.bytes, 0);
    test.diagnostic(`${bytes} bytes were sent before the engine's first move`);
    assert.ok(bytes < 3_000_000, `${bytes} bytes`);
    const weights = host.sent.map((it) => it.path).filter((it) => it.endsWith(".bin"));
    assert.deepEqual(weights, ["weights/freestyle.bin"]);

    host.stop();
    await person.page.reload();
    await person.counts("#board .stone", 2);
    await person.point("a1");
    await person.counts("#board .stone", 4);
    await person.press("New game");
    await person.fillIn({ Rule: "Renju", Players: "I go second" });
    await person.press("Start");
    await person.sees("dialog [role=alert]", "needs the network once");
    await person.counts("#board .stone", 4);
  });
});

it("WebAssembly has the bench signature", async (test) => {
  const signature = readFileSync(join(ROOT, ".ci/bench-signature"), "utf8").trim();
  await visit((await staticHost()).address, {}, async (person) => {
    await person.press("Settings");
    await person.press("Measure its speed");
    await person.sees("#speed", "nodes");
    const words = await person.page.locator("#speed").innerText();
    test.diagnostic(words);
    assert.equal(words.split(" ")[0], signature);
  });
});

it("the server opens its file, and shows and adds to its book", async () => {
  // No symmetry of the position may let the book list the last move under a twin's name.
  writeFileSync(join(folder, "start.sgf"), "(;B[hh];W[if];B[ee]C[from the file])");
  const host = await nativeHost("start.sgf", "--book", "study.book");
  await visit(host.address, {}, async (person) => {
    await person.counts("#board .stone", 3);
    await person.press("Settings");
    await person.fillIn({ "Analyse for": "3 s" });
    await person.page.keyboard.press("Escape");
    await person.sees("#book .chips", /\d+% at depth/);
    await person.counts("#effort.busy", 0);
    // A deeper search of the position before could leave the move with only a bound.
    await person.page.getByLabel("Engine", { exact: true }).uncheck();
    await person.press("Add this position and its comment");
    await person.sees("#book .comment", "from the file");
    await person.press("Correct the comment");
    await person.page.getByRole("dialog").locator("textarea").fill("corrected");
    await person.press("Save the comment");
    await person.sees("#book .comment", "corrected");
    await person.press("Previous move");
    await person.counts("#board .stone", 2);
    await person.page.reload();
    await person.sees("#book .chips", /e11 \d+% at depth/);
    await person.counts("#board .stone", 2);

    await host.stop();
    await person.point("a1");
    await person.sees("#notice", "is `ainthu web` still running?");
  });
  const kept = ainthu("book", "show", "--book", "study.book", "--moves", "h8 i10 e11");
  assert.equal(kept.comment, "corrected");
  assert.ok(kept.moves.length > 0);
});

it("the server's library is there at another port, and in another browser", async () => {
  const library = ["--library", join(folder, "shared")];
  const [first, second] = [await nativeHost(...library), await nativeHost(...library)];
  await visit(first.address, {}, async (person) => {
    await person.newGame({ Players: "Two people" });
    await person.places("h8 i9 j10");
    await person.press("Library");
    await person.sees(".entry", "3 moves");
  });
  await visit(second.address, {}, async (person) => {
    await person.press("Library");
    await person.page.locator(".entry").getByRole("button", { name: "Open" }).click();
    await person.counts("#board .stone", 3);
  });
});

it("Ctrl-C during a search leaves its values in the book", async () => {
  const host = await nativeHost("--book", "stopped.book");
  await visit(host.address, {}, async (person) => {
    await person.brings("h8 i10 e11");
    await person.sees("#effort.busy", /Depth ([6-9]|\d\d)/);
    await host.stop();
  });
  assert.ok(
    ainthu("book", "show", "--book", "stopped.book", "--moves", "h8 i10 e11").moves.length > 0,
  );
});

it("seven tabs that analyse stall no request, and each goes on when its turn comes", async () => {
  await visit((await nativeHost("--threads", "1")).address, {}, async (first) => {
    await first.press("Settings");
    await first.fillIn({ "Analyse for": "1 hour" });
    await first.press("Close");
    await first.brings("h8 i9 j10");
    await first.sees("#effort", /Depth/);
    for (let tabs = 1; tabs < 7; tabs++) {
      const other = new Person(await first.page.context().newPage(), false);
      await other.page.goto(first.page.url());
      await other.sees("#effort", /Depth/);
    }
    await first.sees("#notice", "Other tabs are using the engine");
    await first.page.bringToFront();
    await first.places("a1");
    await first.sees("#effort", /Depth/);
    await first.counts("#notice *", 0);
  });
});

const skip = !existsSync("/proc/self/stat") && "it reads processor time from /proc";
it("a closed tab stops its search", { skip }, async () => {
  const host = await nativeHost();
  const ticks = () => Number(readFileSync(`/proc/${host.pid}/stat`, "utf8").split(" ")[13]);
  const isBusy = async () => {
    const before = ticks();
    await sleep(500);
    return ticks() > before;
  };
  await visit(host.address, {}, async (person) => {
    await person.press("Settings");
    await person.fillIn({ "Analyse for": "1 hour" });
    await person.press("Close");
    await person.brings("h8 i9 j10");
    await person.sees("#effort", /Depth/);
    for (let looks = 0; !(await isBusy()); looks++) assert.ok(looks < 20, "it is not searching");
  });
  for (let looks = 0; await isBusy(); looks++) assert.ok(looks < 20, "it is still searching");
});
