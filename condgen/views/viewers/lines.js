// The alignment: source tokens above, output tokens below, and a line for each weight.
import { html, reveal, ruler, svg } from "./dom.js";
import { clamp, fixed, peak } from "./numbers.js";
import { stepAt, tokenClasses } from "./output.js";
import { outputToken, sourceLabel, sourceToken } from "./source_tokens.js";

const [SOURCE_Y, OUTPUT_Y, LINES_HEIGHT] = [30, 112, 142];
const FAINTEST_LINE = 0.04;

export function alignmentLines(root, pane, actions) {
  const element = html("div", { class: "lines", onpointerleave: () => actions.show() });
  const { steps } = pane;
  const largest = Math.max(1, ...steps.map((step) => peak(step.weights)));
  const bright = svg("g", { class: "bright" });
  let sources, outputs;

  const line = (index, position) => {
    const weight = steps[index].weights[position] / largest;
    const [from, to] = [sources[position].x, outputs[index].x];
    const middle = (SOURCE_Y + OUTPUT_Y) / 2;
    return Math.abs(weight) >= FAINTEST_LINE && svg("path", {
      class: weight < 0 && "negative",
      d: `M${from},${SOURCE_Y + 15} C${from},${middle} ${to},${middle} ${to},${OUTPUT_Y - 15}`,
      "stroke-width": 1 + 7 * Math.abs(weight),
      "stroke-opacity": 0.3 + 0.7 * Math.abs(weight),
    });
  };

  function draw() {
    const labels = [pane.source.tokens.map((_, i) => sourceLabel(pane, i)), steps.map((step) => step.label)];
    const measure = ruler(root, 20);
    const natural = Math.max(...labels.map((row) => row.reduce((x, label) => x + measure(label) + 9, 0)));
    const scale = clamp((element.clientWidth - 2) / natural, 0.7, 1.15);
    const width = Math.max(natural * scale, Math.min(element.clientWidth - 2, natural * 1.9));

    const row = (texts, y, attributes) => {
      const widths = texts.map((text) => (measure(text) + 8) * scale);
      const gap = (width - widths.reduce((a, b) => a + b)) / texts.length;
      let left = gap / 2;
      return texts.map((text, i) => {
        const x = left + widths[i] / 2;
        left += widths[i] + gap;
        const value = svg("text", { x, y: y === SOURCE_Y ? y - 22 : y + 23, class: "weight" });
        const box = svg("g", attributes(i),
          svg("rect", { x: x - widths[i] / 2, y: y - 14, width: widths[i], height: 28, rx: 6 }),
          svg("text", { x, y }, text));
        return { x, box, value };
      });
    };
    sources = row(labels[0], SOURCE_Y, (i) => sourceToken(pane, i, actions));
    outputs = row(labels[1], OUTPUT_Y, (i) => ({ class: tokenClasses(steps[i]), ...outputToken(pane, i, actions) }));
    const faint = steps.map((step, index) => Array.from(step.weights, (_, position) => line(index, position)));
    element.replaceChildren(svg("svg", { width, height: LINES_HEIGHT, "font-size": 20 * scale },
      svg("g", { class: "faint" }, faint), bright, [...sources, ...outputs].map(({ box, value }) => [box, value])));
  }

  function light(tokens, current, weightOf) {
    tokens.forEach(({ box, value }, i) => {
      const weight = weightOf?.(i) ?? 0;
      box.ariaCurrent = i === current;
      box.style.setProperty("--share", Math.abs(weight) / largest);
      value.textContent = Math.abs(weight) >= 0.1 * largest ? fixed(weight).replace("0.", ".") : "";
    });
  }

  function show({ index, position }) {
    const step = steps.indexOf(stepAt(pane, index));
    const fromSource = position !== null;
    light(sources, position, fromSource ? null : (i) => steps[step].weights[i]);
    light(outputs, fromSource ? null : step, fromSource ? (i) => steps[i].weights[position] : null);
    const lines = fromSource ? outputs.map((_, i) => line(i, position)) : sources.map((_, i) => line(step, i));
    bright.replaceChildren(...lines.filter(Boolean));
    const { x } = fromSource ? sources[position] : outputs[step];
    if (!element.matches(":hover")) reveal(element, { left: x - 120, right: x + 120 });
  }
  return { element, draw, show };
}
