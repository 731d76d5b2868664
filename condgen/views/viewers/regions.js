// Pointing at a photo's regions, and brushing over them.
import { html } from "./dom.js";
import { clamp } from "./numbers.js";

const BRUSH_RADIUS = 1;

export function regionBox(region, [rows, columns]) {
  const [row, column] = [Math.floor(region / columns), region % columns];
  return `left: ${(100 * column) / columns}%; top: ${(100 * row) / rows}%;` +
    `width: ${100 / columns}%; height: ${100 / rows}%`;
}

/** Hover, click and Shift+arrows choose a region; the brush, or Enter, hides around it. */
export function followPointer(element, pane, { show, pin, send, settings, edited }) {
  const [rows, columns] = pane.source.grid;
  const at = (row, column) => clamp(row, 0, rows - 1) * columns + clamp(column, 0, columns - 1);
  const moved = (region, down, right) => at(Math.floor(region / columns) + down, (region % columns) + right);
  const under = ({ clientX, clientY }) => {
    const box = element.getBoundingClientRect();
    return at(Math.floor((rows * (clientY - box.top)) / box.height),
      Math.floor((columns * (clientX - box.left)) / box.width));
  };
  const painted = new Set(edited.source.hidden);
  const paint = (centre) => {
    for (let down = -BRUSH_RADIUS; down <= BRUSH_RADIUS; down++) {
      for (let right = -BRUSH_RADIUS; right <= BRUSH_RADIUS; right++) {
        const region = moved(centre, down, right);
        if (!painted.has(region)) element.append(html("div", { class: "paint", style: regionBox(region, pane.source.grid) }));
        painted.add(region);
      }
    }
  };
  const hide = () => painted.size > edited.source.hidden.length && send({ hide: [...painted] });

  let chosen = null;
  let pressed = null;
  let brushing = false;
  element.tabIndex = 0;
  element.setAttribute("aria-label", "Photo. Shift and an arrow key choose a region; Enter hides it.");
  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pressed = under(event);
    element.setPointerCapture(event.pointerId);
    brushing = settings.tool === "brush";
    if (brushing) paint(pressed);
  };
  element.onpointermove = (event) => {
    const region = under(event);
    // A mouse needs no tool for it: dragging always brushes.
    brushing ||= Boolean(send) && pressed !== null && region !== pressed && event.pointerType === "mouse";
    if (!brushing) return show({ pane, region });
    // A quick stroke skips regions between two events.
    const down = Math.floor(region / columns) - Math.floor(pressed / columns);
    const right = (region % columns) - (pressed % columns);
    const length = Math.max(Math.abs(down), Math.abs(right), 1);
    for (let i = 0; i <= length; i++) paint(moved(pressed, Math.round((down * i) / length), Math.round((right * i) / length)));
    pressed = region;
  };
  element.onpointerup = element.onpointercancel = ({ type }) => {
    if (brushing) hide();
    else if (pressed !== null && type === "pointerup") pin({ pane, region: (chosen = chosen === pressed ? null : pressed) });
    [pressed, brushing] = [null, false];
  };
  element.onpointerleave = () => show();
  element.onkeydown = (event) => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (move && event.shiftKey) {
      event.preventDefault();
      pin({ pane, region: (chosen = moved(chosen ?? at(rows >> 1, columns >> 1), ...move)) });
    } else if (event.key === "Escape") {
      pin({ region: (chosen = null) });
    } else if (event.key === "Enter" && chosen !== null && send) {
      paint(chosen);
      hide();
    }
  };
}
