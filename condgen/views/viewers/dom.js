// Building elements. Children that are strings become text nodes, so a user's text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const refill = (element, ...children) => element.replaceChildren(...present(children));

export const classes = (...names) => names.filter(Boolean).join(" ");

/** A row of buttons of which one is pressed. `options` maps a value to its label. */
export function choice(label, options, value, onChange) {
  const buttons = Object.entries(options).map(([option, text]) =>
    html("button", {
      "aria-pressed": String(option === value),
      onclick: ({ currentTarget }) => {
        for (const button of buttons) button.setAttribute("aria-pressed", button === currentTarget);
        onChange(option);
      },
    }, text));
  return html("span", { class: "choice", role: "group", "aria-label": label }, buttons);
}

/** A function that gives the width in pixels of a text in `root`'s font. */
export function ruler(root, size) {
  const context = document.createElement("canvas").getContext("2d");
  context.font = `600 ${size}px ${getComputedStyle(root).fontFamily}`;
  return (text) => context.measureText(text).width;
}

/** Scroll `box`, and never the page, just enough to show a span of its content. */
export function reveal(box, { left, right, top, bottom }) {
  if (left != null) box.scrollLeft = Math.min(left, Math.max(box.scrollLeft, right - box.clientWidth));
  if (top != null) box.scrollTop = Math.min(top, Math.max(box.scrollTop, bottom - box.clientHeight));
}

export const curve = (x1, y1, x2, y2) =>
  `M${x1},${y1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;
