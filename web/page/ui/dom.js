// Makes elements. Strings only ever become text nodes, so no name or comment can become markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else if (value != null) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click: () => click(), ...attributes }, label);
}

/**
 * Replaces what an element holds. If the keyboard's focus was inside, it goes to the new control
 * that looks the same, or else to the one in the same place.
 *
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  /** @returns {HTMLElement[]} */
  const controls = () => [
    .../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("button, input, select")),
  ];
  const focused = document.activeElement;
  const place = focused instanceof HTMLElement ? controls().indexOf(focused) : -1;
  parent.replaceChildren(...present(children));
  if (place < 0 || focused === document.activeElement) return;
  const enabled = controls().filter((control) => !control.matches(":disabled"));
  const twin = enabled.find((it) => it.textContent && it.textContent === focused?.textContent);
  (twin ?? enabled[Math.min(place, enabled.length - 1)])?.focus({ preventScroll: true });
}

/**
 * Scrolls a list, and not the page, so that its current item shows.
 *
 * @param {HTMLElement} list
 */
export function revealCurrent(list) {
  const current = list.querySelector('[aria-current="true"]');
  if (!current) return;
  const [item, frame] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(item.top - frame.top, Math.max(0, item.bottom - frame.bottom));
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
