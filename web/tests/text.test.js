import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { ENGINE_TEXTS, LANGUAGES, PAGE_TEXTS } from "../page/text/catalogue.js";
import { nativeHost, ROOT, visit } from "./harness.js";

it("each text is in every language, with the same values", () => {
  const values = (text) => [...text.matchAll(/\{(\w+)/g)].map((it) => it[1]).sort();
  for (const [english, others] of [PAGE_TEXTS, ENGINE_TEXTS].flatMap(Object.entries)) {
    assert.deepEqual(
      others.map(values),
      LANGUAGES.map(() => values(english)),
      english,
    );
  }
});

it("the page uses each of its texts", () => {
  const page = join(ROOT, "web/page");
  const files = readdirSync(page, { recursive: true }).filter((it) =>
    /(?<!catalogue)\.js$/.test(it),
  );
  const source = files.map((it) => readFileSync(join(page, it), "utf8")).join("");
  // A screen's name is a property of `screens`, and needs no quotes.
  const isUsed = (text) => source.includes(`"${text}"`) || source.includes(`${text}: new ${text}`);
  assert.deepEqual(
    Object.keys(PAGE_TEXTS).filter((it) => !isUsed(it)),
    [],
  );
});

const EXPECTED = {
  "zh-CN": ["轮到您了", /z9 在 15x15 棋盘之外。/],
  ja: ["あなたの番です", /z9 は 15x15 の盤の外です。/],
  "ru-RU": ["Ваш ход", /z9 находится вне доски 15x15\./],
};
for (const [locale, [status, refusal]] of Object.entries(EXPECTED)) {
  it(`a browser in ${locale} gets that language, for the engine's texts too`, async () => {
    await visit((await nativeHost()).address, { locale }, async (person) => {
      const hasNoEnglish = async (selector) => {
        const text = (await person.page.locator(selector).allTextContents()).join(" ");
        assert.doesNotMatch(text.replaceAll("Ainthu", ""), /[a-z]{4}/);
      };
      await person.sees("#status", status);
      await person.type("z9");
      await person.sees("#notice", refusal);
      await person.page.locator(".apart > .primary").click();
      for (const rule of ["standard", "renju", "caro", "caro-exact"]) {
        await person.page.locator("dialog select").nth(1).selectOption(rule);
        await hasNoEnglish("main > .stack, dialog p, dialog span");
      }
      await person.page.keyboard.press("Escape");
      await person.page.locator("nav button").last().click();
      await person.counts("#games .card", 16);
      await hasNoEnglish("header, #games span");
    });
  });
}
