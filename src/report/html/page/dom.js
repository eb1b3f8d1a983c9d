// Builds elements. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Replaces an element's children, leaving out the empty ones.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnished(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, String(value));
  }
  fill(made, children);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnished(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return furnished(made, attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const made = html("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} label
 * @param {string[]} options
 * @param {() => void} action
 */
export function menu(label, options, action) {
  const choices = options.map((option) => html("option", {}, option));
  const made = html("select", { "aria-label": label }, ...choices);
  made.addEventListener("change", action);
  return made;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  const heading = html("h2", {}, title);
  return html("section", { class: "card", "aria-label": title }, heading, ...children);
}

/** @param {Cell} verdict */
export function badge({ text, tone }) {
  return html("span", { class: `badge ${tone}` }, text);
}

/**
 * A bar that shows how much of a limit is used. The figures always stand beside it.
 * @param {number | null | undefined} share
 */
export function meter(share) {
  if (typeof share !== "number") return null;
  const bar = html("span");
  bar.style.width = `${100 * clamp(share, 0, 1)}%`;
  return html("span", { class: "meter", "aria-hidden": true }, bar);
}

/**
 * @param {Figure | undefined} used
 * @param {Figure | null} limit
 */
export function limitMeter(used, limit) {
  return meter(used && limit && used[0] / limit[0]);
}

/**
 * @param {string} label
 * @param {string} text
 * @param {string} [tone]
 */
export function note(label, text, tone = "") {
  return html("p", { class: `note ${tone}` }, html("b", {}, `${label}: `), text);
}

/**
 * Text whose spaces can be seen, and are still spaces when copied.
 * @param {string} text
 */
export function withVisibleSpaces(text) {
  const parts = text.split(/( +)/);
  return parts.map((part, at) => (at % 2 ? html("span", { class: "spaces" }, part) : part));
}

/**
 * A file's name, which may wrap between its words.
 * @param {string} name
 */
export function wrappable(name) {
  return name.split(/(?<=[_/])|(?=\.)/).flatMap((word) => [word, html("wbr")]);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return value > least ? Math.min(value, most) : least;
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en-US");
}
