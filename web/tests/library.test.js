import assert from "node:assert/strict";
import { ainthu, onBothBackEnds, Person } from "./harness.js";

/** @param {Person} person @param {string} text @param {string} name */
function pressInEntry(person, text, name) {
  const entry = person.page.locator(".entry").filter({ hasText: text });
  return entry.getByRole("button", { name, exact: true }).click();
}

/** @param {Person} person */
async function analyseQuietly(person) {
  await person.press("Analyse");
  await person.page.getByLabel("Engine").uncheck();
}

onBothBackEnds((test, pageTest) => {
  test("what is replaced can be found, named, exported and deleted", async (person) => {
    await person.newGame({ Players: "Two people" });
    await person.places("h8 i9 j10");
    await person.newGame({ Players: "Two people" });
    await analyseQuietly(person);
    await person.brings("(;PB[<i>Ann];B[hh]C[mine];W[ii])");
    await person.counts("#board .stone", 2);
    await person.brings("a1");
    await person.counts("#board .stone", 1);

    await person.press("Library");
    await person.counts(".entry", 3);
    await person.page.getByLabel("Its name").nth(2).fill("Sunday");
    await pressInEntry(person, "<i>Ann", "Export");
    assert.match((await person.saves("SGF")).bytes.toString(), /C\[mine\]/);
    await person.page.reload();
    await person.press("Library");
    await pressInEntry(person, "<i>Ann", "Delete");
    await person.press("Delete for good");
    await person.counts(".entry", 2);
    await person.page.getByLabel("Search").fill("sunday");
    await person.counts(".entry", 1);
    await pressInEntry(person, "3 moves", "Open");
    await person.sees("[aria-current=page]", "Play");
    await person.counts("#board .stone", 3);
  });

  test("two tabs that edit one study each keep their own", async (person) => {
    await analyseQuietly(person);
    await person.places("h8");
    await person.press("Library");
    await person.press("Close");
    const other = new Person(await person.page.context().newPage(), false);
    await other.page.goto(person.page.url());
    await other.counts("#board .stone", 1);
    await other.places("a1 a2");
    await person.places("o1");
    await person.press("Library");
    await person.counts(".entry", 2);
    await person.sees(".entry", "3 moves");
    await person.sees(".entry", "2 moves");
  });

  test("a tree that is too large for the tab outlasts a reload", async (person) => {
    await analyseQuietly(person);
    const cells = [..."abcdefg"].flatMap((x) => [..."abcdef"].map((y) => x + y));
    const others = (...taken) => cells.filter((it) => !taken.includes(it));
    const third = (a, b) =>
      others(a, b)
        .map((c) => `(;B[${c}])`)
        .join("");
    const second = (a) =>
      others(a)
        .map((b) => `(;W[${b}]${third(a, b)})`)
        .join("");
    await person.brings(`(;${cells.map((a) => `(;B[${a}]${second(a)})`).join("")})`, "big.sgf");
    await person.counts("#board .stone", 3);
    await person.places("o1");
    await person.press("Library");
    await person.sees(".entry", "70,645 moves");
    await person.page.reload();
    await person.counts("#board .stone", 4);
  });

  pageTest("every edit of a tree can be undone and redone", async (person) => {
    await analyseQuietly(person);
    await person.brings("(;B[hh](;W[ii];B[jj])(;W[gg]))");
    const tree = async () => {
      await person.press("Save");
      const { bytes } = await person.saves("SGF");
      await person.press("Close");
      return bytes.toString();
    };
    await person.counts("#board .stone", 3);
    const before = await tree();
    await person.page.locator("#comment").pressSequentially("note");
    await person.press("or g9");
    await person.press("Make main line");
    await person.page
      .getByRole("button", { name: "Make main line" })
      .waitFor({ state: "detached" });
    for (const stones of [1, 0]) {
      await person.press("Delete");
      await person.counts("#board .stone", stones);
    }
    await person.places("a1");
    await person.press("Edit stones");
    await person.press("Clear all");
    await person.counts("#board .stone", 0);
    await person.press("Undo");
    await person.counts("#board .stone", 1);
    await person.press("Done");
    const after = await tree();
    for (let edits = 0; edits < 5; edits++) await person.page.keyboard.press("Control+z");
    assert.equal(await tree(), before);
    for (let edits = 0; edits < 5; edits++) await person.press("Redo");
    assert.equal(await tree(), after);
  });

  pageTest("the rules change only if every line still fits", async (person) => {
    await analyseQuietly(person);
    await person.brings("(;(;B[an])(;B[oa]))");
    await person.counts("#board .stone", 1);
    await person.press("New board");
    await person.fillIn({ Size: "9" });
    await person.page.getByLabel("Keep the moves").check();
    await person.page.getByRole("dialog").locator("button.primary").click();
    await person.sees("dialog [role=alert]", "o15");
  });

  test("a review keeps the tree's own comments and variations", async (person) => {
    await analyseQuietly(person);
    await person.brings(
      "(;B[hh]C[mine](;W[cc];B[ih];W[dc];B[jh];W[ec];B[oo];W[fc])(;W[aa]C[side]))",
    );
    await person.counts("#board .stone", 8);
    await person.page.locator("main").getByRole("button", { name: "Review" }).click();
    await person.press("Analyse from here");
    await person.sees("[aria-current=page]", "Analyse");
    await person.press("Save");
    const { path, bytes } = await person.saves("SGF");
    assert.match(bytes.toString(), /C\[mine\].*C\[Missed win.*C\[side\]/s);
    assert.ok(ainthu("records", path).lines > 2);
    await person.press("Close");

    await person.brings("h8 i9 j10 a1 a5 o3 o9 e5 k2");
    await person.counts("#board .stone", 9);
    await person.page.locator("main").getByRole("button", { name: "Review" }).click();
    await person.press("Stop");
    await person.sees("#status", "The review was stopped");
  });
});
