// One output step with its real numbers: z, e, α, c, and the next token's distribution.
import { html, refill, reveal } from "./dom.js";
import { argmax, fixed, sum } from "./numbers.js";
import { rivals, stepAt, stepHeading, weightWorking } from "./output.js";
import { sourceLabel } from "./source_tokens.js";
import { vectorStrip } from "./vector.js";

const ROW_HEIGHT = 21;

export function computation(send) {
  const element = html("aside", { class: "panel" });
  let shown = null;
  let rows, list, working;

  function build(pane, step) {
    const index = pane.steps.indexOf(step);
    const adjustable = send && step.weights.every((weight) => weight >= 0 && weight <= 1);
    const weights = Array.from(step.weights);
    rows = weights.map((weight, position) => {
      const value = html("span", {}, fixed(weight));
      const slider = html("input", {
        type: "range", min: 0, max: 1, step: 0.01, value: Math.abs(weight), disabled: !adjustable,
        "aria-label": `Weight on ${pane.source.tokens[position]}`,
        oninput: () => {
          shareOut(weights, position, Number(slider.value));
          rows.forEach((row, i) => {
            row.slider.value = weights[i];
            row.value.textContent = fixed(weights[i]);
          });
        },
        onchange: () => send({ weigh: { prefix: pane.tokens.slice(0, index), weights }, step: index }),
      });
      const line = html("div", { class: "row", onpointerenter: () => explain(pane, step, position) },
        html("span", {}, sourceLabel(pane, position)), html("span", {}, fixed(step.scores[position], 1)), slider, value);
      return { line, slider, value };
    });
    list = html("div", { class: "rows number", style: `height: ${Math.min(rows.length, 6) * ROW_HEIGHT}px` },
      rows.map((row) => row.line));
    working = html("p", { class: "working number" });
    refill(element,
      stepHeading(pane, step),
      html("div", {},
        vectorStrip("1 · Query z", step.query),
        html("h5", {}, `2 · Scores e → weights α${adjustable ? ": drag one" : ""}`),
        list, working,
        vectorStrip("3 · Context c = Σ αᵢhᵢ", step.context)),
      html("div", {},
        html("h5", {}, `4 · Next token${send ? ": click one to force it" : ""}`),
        rivals(pane, step, send)));
  }

  function explain(pane, step, position) {
    working.textContent = `${pane.source.tokens[position]}: ${weightWorking(step, position, pane.source.blocked)}`;
    rows.forEach((row, i) => (row.line.ariaCurrent = i === position));
  }

  return {
    element,
    show({ pane, index, position, column }) {
      const step = stepAt(pane, index);
      if (step !== shown) build(pane, (shown = step));
      const chosen = position ?? column ?? argmax(step.weights);
      explain(pane, step, chosen);
      reveal(list, { top: (chosen - 2) * ROW_HEIGHT, bottom: (chosen + 3) * ROW_HEIGHT });
    },
  };
}

/** Set one weight, and scale the others to share what is left. */
function shareOut(weights, position, value) {
  const rest = sum(weights.filter((_, i) => i !== position));
  weights.forEach((weight, i) => {
    weights[i] = i === position ? value : (1 - value) * (rest > 0 ? weight / rest : 1 / (weights.length - 1));
  });
}
