// The replay viewer: steps or plays a path on the board.

import { createBoard } from "./board.js";
import { button, clamp, fill, grouped, html, menu, svg } from "./dom.js";

const MS_PER_MOVE = 420;
const SPEEDS = [1, 2, 4, 16];
const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10 2.5l1.4 1.4L7.3 8l4.1 4.1L10 13.5 4.5 8z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  next: "M6 2.5L4.6 3.9 8.7 8l-4.1 4.1L6 13.5 11.5 8z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
};

/** @param {keyof typeof ICONS} name */
function icon(name) {
  return svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}

/**
 * What to say after `step` moves of a track.
 * @param {Track} track
 * @param {number} step
 * @returns {Cell}
 */
function commentary({ letters, frames, isIllegal, skipped, ending }, step) {
  if (step === frames.length - 1) return ending;
  const [number, total] = [step, letters.length].map((count) => grouped(skipped + count));
  const start = skipped > 0 ? `After move ${number}; the earlier moves were not kept` : "Start";
  const move = `Move ${number}${isIllegal ? "" : ` of ${total}`}: '${letters[step - 1]}'`;
  return { text: step === 0 ? start : move, tone: "plain" };
}

/**
 * @param {Puzzle} puzzle
 * @param {Replay} replay
 */
export function createViewer(puzzle, replay) {
  const { tracks } = replay;
  let [track, step, timer] = [tracks[0], 0, 0];
  const lastStep = () => track.frames.length - 1;

  const board = createBoard("Board", puzzle, replay.start, replay.target);
  const target = createBoard("Target", puzzle, replay.target, replay.target);
  const status = html("p", { role: "status" });
  const strip = html("div", { class: "moves" });
  const slider = html("input", { type: "range", min: 0, "aria-label": "Move" });
  slider.addEventListener("input", () => jumpTo(slider.valueAsNumber));
  const speed = menu("Speed", SPEEDS.map((factor) => `${factor}×`), () => timer && play());
  const tabs = tracks.map((choice) => button({}, () => choose(choice), choice.name));

  /** @type {Record<string, () => void>} */
  const actions = {
    Home: () => jumpTo(0),
    ArrowLeft: () => jumpTo(step - 1),
    " ": () => (timer ? jumpTo(step) : play()),
    ArrowRight: () => jumpTo(step + 1),
    End: () => jumpTo(lastStep()),
  };
  /** @type {(label: string, name: keyof typeof ICONS, key: string) => HTMLElement} */
  const control = (label, name, key) =>
    button({ "aria-label": label, title: label, class: name }, actions[key], icon(name));
  const toggle = control("Play", "play", " ");
  const controls = [
    control("To the start", "first", "Home"),
    control("Previous move", "back", "ArrowLeft"),
    toggle,
    control("Next move", "next", "ArrowRight"),
    control("To the end", "last", "End"),
  ];

  function draw() {
    board.show(track, step);
    const { text, tone } = commentary(track, step);
    // A screen reader cannot keep up with a path that is playing.
    status.setAttribute("aria-live", timer ? "off" : "polite");
    status.textContent = text;
    status.className = `strong ${tone}`;
    slider.value = String(step);
    slider.setAttribute("aria-valuetext", text);
    [...strip.children].forEach((move, at) => {
      move.classList.toggle("played", at < step);
      move.setAttribute("aria-current", String(at === step - 1));
    });
    const current = strip.children[Math.max(step - 1, 0)];
    if (current instanceof HTMLElement) strip.scrollTop = current.offsetTop - current.offsetHeight;
    const label = timer ? "Pause" : "Play";
    if (toggle.title === label) return;
    toggle.title = toggle.ariaLabel = label;
    fill(toggle, [icon(timer ? "pause" : "play")]);
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
  }

  /** @param {number} wanted */
  function jumpTo(wanted) {
    pause();
    step = clamp(wanted, 0, lastStep());
    draw();
  }

  function play() {
    jumpTo(step < lastStep() ? step : 0);
    timer = setInterval(() => {
      step = Math.min(step + 1, lastStep());
      if (step === lastStep() || !element.isConnected) pause();
      draw();
    }, MS_PER_MOVE / SPEEDS[speed.selectedIndex]);
    draw();
  }

  /** @param {Track} choice */
  function choose(choice) {
    track = choice;
    tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", String(tracks[at] === track)));
    slider.max = String(lastStep());
    const moves = [...track.letters].map((letter, at) => {
      if (at >= lastStep()) return html("span", { class: "unplayed" }, letter);
      const attributes = {
        tabindex: -1,
        class: at + 1 === lastStep() && track.ending.tone === "bad" ? "failed" : undefined,
        "aria-label": `Move ${track.skipped + at + 1}: ${letter}`,
      };
      return button(attributes, () => jumpTo(at + 1), letter);
    });
    fill(strip, moves);
    jumpTo(0);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const action = actions[event.key];
    const isTaken =
      event.target === speed || (event.key === " " && event.target instanceof HTMLButtonElement);
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    element.scrollIntoView({ block: "nearest" });
    action();
  }

  /** @type {(caption: string, drawn: HTMLElement, kind: string) => HTMLElement} */
  const figure = (caption, drawn, kind) =>
    html("figure", { class: kind }, drawn, html("figcaption", {}, caption));
  const element = html(
    "div",
    { class: "viewer", role: "group", "aria-label": "Replay", tabindex: 0 },
    tracks.length > 1 && html("div", { class: "tabs" }, ...tabs),
    html(
      "div",
      { class: "boards" },
      figure(`query ${grouped(replay.query)}`, board.element, "current"),
      figure("target", target.element, "target"),
    ),
    status,
    strip,
    html("div", { class: "controls" }, ...controls, slider, speed),
    html("p", { class: "keys dim" }, "← → step · Space plays · Home, End jump"),
  );
  element.addEventListener("keydown", press);
  // Space would otherwise press the clicked button again, and not play.
  element.addEventListener("click", (event) => {
    const path = event.composedPath();
    const isChoice = [strip, ...tabs].some((part) => path.includes(part));
    const isByPointer = event.detail > 0 && controls.some((part) => path.includes(part));
    if (isChoice || isByPointer) element.focus({ preventScroll: true });
  });
  choose(track);
  return { element, press };
}
