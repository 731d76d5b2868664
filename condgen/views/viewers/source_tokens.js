// How the lines and the heat map show, and react to, tokens on either side.
import { classes } from "./dom.js";

/** Attributes that make hover, click and Enter do the same thing. */
const reacting = (preview, choose) => ({
  tabindex: 0,
  role: "button",
  onpointerenter: preview,
  onclick: choose,
  onkeydown: (event) => event.key === "Enter" && choose(),
});

export const sourceToken = (pane, position, { show, clickSource }) => ({
  class: classes("token source", ...["hidden", "blocked", "unknown"].filter((name) => pane.source[name].includes(position))),
  ...reacting(() => show({ pane, position }), () => clickSource(pane, position)),
});

export const outputToken = (pane, index, { show, pin }) =>
  reacting(() => show({ pane, index, position: null }), () => pin({ pane, index }));

export const sourceLabel = ({ source }, position) =>
  (source.blocked.includes(position) ? "⊘" : "") + source.tokens[position];
