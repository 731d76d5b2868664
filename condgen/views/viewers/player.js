// Back, Play, Next and a scrubber, with the arrow keys as their shortcuts.
import { html } from "./dom.js";
import { clamp } from "./numbers.js";

const OWNS_ARROWS = "input, textarea, select, [role=slider], [role=tab], [role=radio], [role=combobox]";

export function player(root, { count, index, delay, onStep }) {
  let timer = null;
  const go = (target) => {
    index = clamp(target, 0, count - 1);
    scrubber.value = index;
    onStep(index);
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    toggle.textContent = "Play";
  };
  const jump = (target) => {
    pause();
    go(target);
  };
  const play = () => {
    if (index === count - 1) go(0);
    toggle.textContent = "Pause";
    timer = setInterval(() => {
      if (element.isConnected) go(index + 1);
      if (!element.isConnected || index === count - 1) pause();
    }, delay);
  };

  const toggle = html("button", { class: "play", onclick: () => (timer ? pause() : play()) }, "Play");
  const scrubber = html("input", {
    type: "range", min: 0, max: count - 1, value: index, "aria-label": "Step",
    oninput: () => jump(Number(scrubber.value)),
  });
  const element = html("span", { class: "player" },
    html("button", { onclick: () => jump(index - 1) }, "Back"),
    toggle,
    html("button", { onclick: () => jump(index + 1) }, "Next"),
    scrubber);

  // Keys reach the viewer that has the focus or, if none has, the first on the page.
  const viewers = (window.condgenViewers ??= new Set()).add(root);
  const onKey = (event) => {
    if (!element.isConnected) {
      if (!root.isConnected) viewers.delete(root);
      return document.removeEventListener("keydown", onKey);
    }
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const path = event.composedPath();
    const modified = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
    if (!move || modified || path[0].matches?.(OWNS_ARROWS)) return;
    const top = (viewer) => viewer.getBoundingClientRect().top;
    const shown = [...viewers].filter((viewer) => viewer.isConnected);
    const owner = shown.find((viewer) => path.includes(viewer)) ?? shown.sort((a, b) => top(a) - top(b))[0];
    if (owner !== root) return;
    event.preventDefault();
    jump(index + move);
  };
  document.addEventListener("keydown", onKey);
  // After a click on a preset the arrows should step, and not move on to the next preset.
  if (document.activeElement.matches("[role=radio]:not(:focus-visible)")) document.activeElement.blur();
  return { element, jump };
}
