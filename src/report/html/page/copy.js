// Hands a text to the user exactly, whatever the page shows of it.

import { button, html } from "./dom.js";

const LABEL_MS = 2000;

/**
 * For a browser that keeps its clipboard from a page on disk.
 * @param {string} text
 */
function copyByEvent(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

/** @param {string} text */
export function copyButton(text) {
  const copy = async () => {
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      isCopied = copyByEvent(text);
    }
    made.textContent = isCopied ? "Copied" : "Could not copy";
    setTimeout(() => (made.textContent = "Copy"), LABEL_MS);
  };
  const made = button({}, copy, "Copy");
  return made;
}

/**
 * @param {string} text
 * @param {string} name Of the file.
 */
export function saveButton(text, name) {
  let href = "";
  const save = () => {
    href ||= URL.createObjectURL(new Blob([text]));
    html("a", { href, download: name }).click();
  };
  return button({}, save, "Save");
}

/** @param {string} text */
export function copyable(text) {
  return html("div", { class: "copyable" }, html("pre", {}, text), copyButton(text));
}
