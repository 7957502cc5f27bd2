// The line that the board is on, with the variations that leave it.

import { endOf, trailOf } from "../state/variations.js";
import { t } from "../text/text.js";
import { button, html } from "../ui/dom.js";

/** @import { Branch } from "../state/variations.js" */

/** Away from the current move, a fork shows only so many of its other ways. */
const FEW_VARIATIONS = 3;
/** The line is shown for so many moves each side of the current one. */
const REACH = 250;

/**
 * @param {Branch} current
 * @param {(branch: Branch) => unknown} go
 */
export function moveChips(current, go) {
  const line = trailOf(endOf(current));
  const here = line.indexOf(current);
  let number = 0;
  return line.flatMap((branch, at) => {
    const { played, setup } = branch.node;
    const own = played ? number + 1 : 0;
    number = setup?.length ? 0 : own || number;
    if (Math.abs(at - here) > REACH) return [];
    /** @type {(it: Branch, prefix: string) => HTMLElement} */
    const chip = (it, prefix) => {
      const name = it.node.played
        ? prefix + it.node.played
        : it.parent
          ? t("Set-up")
          : t("The start");
      const classes = [it.node.comment && "commented", it !== branch && "variation"];
      return button(name, () => go(it), {
        class: classes.filter(Boolean).join(" "),
        "aria-current": it === current,
      });
    };
    const others = branch.parent?.children.filter((it) => it !== branch) ?? [];
    const shown = at === here || at === here + 1 ? others : others.slice(0, FEW_VARIATIONS);
    return [
      chip(branch, `${own}. `),
      ...shown.map((it) => chip(it, `${t("or")} `)),
      shown.length < others.length &&
        html("span", { class: "quiet" }, `+${others.length - shown.length}`),
    ];
  });
}
