// Four ways to hand the source to the decoder: a diagram of each, over what its model wrote.
import { html, refill, svg } from "./dom.js";
import { totalWorking } from "./output.js";

const ENCODER_X = [20, 62, 104];
const DECODER_X = [262, 326, 390];
const [ROW_Y, LOW_Y, SUMMARY_X] = [44, 88, 158];

export function mount(root, { cards }) {
  refill(root, html("div", { class: "cards" }, cards.map((card) =>
    html("section", {},
      html("h4", {}, card.title),
      diagram(card),
      card.outputs.map((output) => [
        html("p", { class: "result" }, output.label && html("span", { class: "quiet" }, `${output.label} `), output.text),
        totalWorking(output),
      ])))));
}

function diagram({ firstState, context }) {
  const unit = (x, y, label, name) => svg("g", { class: name },
    svg("rect", { x: x - 15, y: y - 13, width: 30, height: 26, rx: 6 }), svg("text", { x, y }, label));
  const arrow = (path, name = "plain") => svg("path", { d: path, class: name, "marker-end": `url(#${name})` });
  const across = (from, to, name) => arrow(`M${from + 15},${ROW_Y} H${to - 17}`, name);
  const up = `V${ROW_Y + 15}`;
  const head = (name) => svg("marker", { id: name, viewBox: "0 0 8 8", refX: 6, refY: 4, markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse", orient: "auto" },
    svg("path", { d: "M0,0 L8,4 L0,8 z", class: name }));
  const middle = (SUMMARY_X + DECODER_X[0]) / 2;

  return svg("svg", { viewBox: "0 0 412 104", role: "img", "aria-label": `First state: ${firstState}. Context: ${context}.` },
    head("plain"), head("condition"),
    ENCODER_X.map((x, i) => [
      svg("text", { x, y: 8, class: "quiet" }, `x${"₁₂₃"[i]}`), arrow(`M${x},17 V${ROW_Y - 15}`),
      unit(x, ROW_Y, `h${"₁₂₃"[i]}`, "encoder"), across(x, ENCODER_X[i + 1] ?? SUMMARY_X),
    ]),
    unit(SUMMARY_X, ROW_Y, "v", "summary"),
    firstState === "transformed"
      ? [across(SUMMARY_X, middle, "condition"), unit(middle, ROW_Y, "W", "summary"), across(middle, DECODER_X[0], "condition")]
      : across(SUMMARY_X, DECODER_X[0], "condition"),
    DECODER_X.map((x, i) => [
      unit(x, ROW_Y, `z${"₁₂₃"[i]}`, "decoder"), i > 0 && across(DECODER_X[i - 1], x),
      arrow(`M${x},${ROW_Y - 13} V19`), svg("text", { x, y: 8 }, `y${"₁₂₃"[i]}`),
      context === "summary" && arrow(`M${SUMMARY_X},${ROW_Y + 13} V${LOW_Y} H${x} ${up}`, "condition"),
      context === "attention" && ENCODER_X.map((from, j) => svg("path", {
        class: "condition", d: `M${from},${ROW_Y + 13} C${from},${LOW_Y + 20} ${x - 90},${LOW_Y + 10} ${x - 15},${LOW_Y}`,
        style: i === j ? "" : "stroke-width: 0.7; opacity: 0.6",
      })),
    ]),
    context === "attention" && DECODER_X.map((x, i) => [
      unit(x, LOW_Y, `c${"₁₂₃"[i]}`, "summary"), arrow(`M${x},${LOW_Y - 13} ${up}`, "condition"),
    ]));
}
