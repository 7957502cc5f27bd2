import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { ainthu, folder, nativeHost, onBothBackEnds, PHONE, visit } from "./harness.js";

/** Black leaves white's open three alone at move 7. */
const SHORT = ";B[hh];W[cc];B[ih];W[dc];B[jh];W[ec];B[oo];W[fc]";
const GAMES = `
(;PB[Ann]PW[<i>Bo</i>]DT[2020-01-01]RE[W+]${SHORT})
(;PB[Bo]PW[Ann]DT[2024-01-01]RE[B+];B[hh];W[hg];B[ig])
(;PB[Cy]PW[Ann]DT[2023-01-01]RE[W+];B[hh];W[gh];B[gg])
(;PB[Di]PW[Ed];B[hh];W[hh])`;
const WITH_A_PUZZLE =
  "i6l6j5k3n4k4k5l5j3l4l3n6m5h5l7i7m6m7k9j9g7h8h6j4i4k6i8h10f9h11h9i10g12f10g8h7g9g10e10j10";

/** @param {string} name @param {string} text */
function file(name, text) {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

/** @param {import("./harness.js").Person} person @param {string} pane */
async function prepares(person, pane) {
  await person.press("Prepare");
  await person.press(pane);
}

onBothBackEnds((test, pageTest) => {
  test("the explorer counts, filters and reviews a person's games", async (person) => {
    await prepares(person, "Explorer");
    await person.page.getByLabel("Files of games").setInputFiles(file("mine.sgf", GAMES));
    await person.sees("#shelved", "Read: 3. Left out: 1.");
    await person.press("h8");
    await person.sees("#continuations tbody tr:first-child", /^h9250%$/);
    await person.page.getByLabel("A player's name").fill("ann");
    await person.page.getByLabel("Colour").selectOption("black");
    await person.sees("#reaching", /^1 game$/);
    await person.sees("#latest", "Ann and <i>Bo</i>");
    await person.press("Review them all");
    await person.sees("#lesson", "1 of 1");
    await person.sees("#sums tr:last-child", /^All4/);
    await person.page.locator("#mistakes button", { hasText: "7. o1" }).click();
    await person.counts("#board .stone", 6);
  });

  test("a puzzle from a game refuses a wrong move, and is solved to the five", async (person) => {
    await prepares(person, "Explorer");
    await person.page.getByLabel("Files of games").setInputFiles(file("own.pos", WITH_A_PUZZLE));
    await person.press("Find their puzzles");
    await person.sees("#lesson", "1 of 1");
    await person.press("Solve them");
    await person.press("Show me");
    await person.sees("#status", "The winning line");
    const solution = (await person.page.locator("#attempt").innerText()).split(" ");
    await person.page.reload();
    await person.sees("#status", "to move and win");
    await person.type("a1");
    await person.sees("#attempt", "No win is found after a1");
    for (const [ply, move] of solution.entries()) {
      if (ply % 2 === 0) await person.type(move);
      else await person.sees("#attempt", `The defence is ${move}.`);
    }
    await person.sees("#solved-puzzles", /^1 of/);
  });

  test("each choice of an opening rule has a value, and can be made", async (person) => {
    await prepares(person, "Decisions");
    await person.sees("#status", "The first player");
    for (const [at, move] of ["h8", "h9", "j9", "g9"].entries()) {
      await person.type(move);
      await person.counts("#board .stone", at + 1);
    }
    await person.sees("#status", "declare");
    await person.counts("#decisions tbody tr", 8);
    await person.page.locator("#decisions button", { hasText: "3" }).click();
    await person.sees("#decisions", "Swap colours");
    await person.sees("#declared", "3");
  });

  pageTest(
    "a visitor has graded puzzles at once, on a phone too",
    async (person) => {
      await person.press("Prepare");
      await person.sees("#solved-puzzles", /^0 of \d{3} solved/);
      await person.page.getByLabel("Grade").selectOption("4");
      await person.sees("h3", "Grade 4 of 5");
      assert.ok((await person.overflow()) <= 0);
    },
    PHONE,
  );

  pageTest("a puzzle takes a move that wins in another way", async (person) => {
    const path = "h8 a1 i8 o1 h9 a15".split(" ").map((played) => ({ played }));
    const game = { name: "gomoku", rule: "freestyle", flags: { size: "15" } };
    const puzzle = { id: 1, game, path, solution: ["j8", "g8", "k8"], grade: 1 };
    await person.page.evaluate((it) => {
      localStorage.setItem("ainthu.1.own-puzzles", JSON.stringify([it]));
    }, puzzle);
    await person.page.reload();
    await person.press("Prepare");
    await person.page.getByLabel("Puzzles from").selectOption("own");
    await person.counts("#board .stone", 6);
    await person.type("h7");
    await person.sees("#attempt", "h7 wins.");
    await person.counts("#board .stone", 8);
  });

  pageTest("a study's variations are drilled in turn", async (person) => {
    await person.brings("(;B[hh](;W[hg];B[ig])(;W[ig];B[ii]))");
    await person.counts("#board .stone", 3);
    await person.press("To the start");
    await prepares(person, "Drill");
    const replies = [];
    for (const right of [2, 4]) {
      await person.sees("#status", "Your move");
      await person.type("h8");
      await person.counts("#board .stone", 2);
      replies.push(...(await person.cells(".stone.white")));
      await person.type({ h9: "i9", i9: "i7" }[replies.at(-1)]);
      await person.sees("#tally", `${right} of ${right}`);
      await person.sees("#status", "That is the end of the line");
      await person.press("Next line");
    }
    assert.deepEqual(replies.sort(), ["h9", "i9"]);
  });
});

it("a book's lines are drilled, and a folder outlasts other tabs' games", async () => {
  mkdirSync(join(folder, "club"));
  writeFileSync(join(folder, "club/games.sgf"), GAMES);
  writeFileSync(join(folder, "club/notes.doc"), "not a game");
  ainthu("book", "import", "--book", "drill.book", "club");
  const { address } = await nativeHost("--book", "drill.book");
  await visit(address, {}, async (person) => {
    await prepares(person, "Drill");
    await person.sees("#status", "Your move");
    await person.type("a1");
    await person.sees("#attempt", "a1 is not the move");
    await person.type("h8");
    await person.counts("#board .stone", 2);
    await person.sees("#tally", "0 of 1");

    await person.press("Explorer");
    await person.page.getByLabel("Or a folder").setInputFiles(join(folder, "club"));
    await person.sees("#shelved", "Read: 3. Left out: 1.");
    await visit(address, {}, async (other) => {
      await prepares(other, "Explorer");
      for (const count of [1, 2]) {
        const games = file("other.sgf", "(;B[aa])".repeat(count));
        await other.page.getByLabel("Files of games").setInputFiles(games);
        await other.sees("#shelved", `Read: ${count}.`);
      }
    });
    await person.press("h8");
    await person.counts("#continuations tbody tr", 2);
  });
});
