import { html } from "./dom.js";
import { fixed, peak } from "./numbers.js";

/** A vector as a strip of colours, which opens to its numbers. */
export function vectorStrip(name, numbers) {
  const canvas = html("canvas", { width: numbers.length, height: 1 });
  const context = canvas.getContext("2d");
  const image = new ImageData(numbers.length, 1);
  const largest = peak(numbers) || 1;
  numbers.forEach((value, i) =>
    image.data.set([...(value < 0 ? [86, 180, 233] : [230, 159, 0]), 255 * Math.sqrt(Math.abs(value) / largest)], 4 * i));
  context.putImageData(image, 0, 0);
  const all = html("p", { class: "number" });
  const list = (values) => Array.from(values, (value) => fixed(value)).join(", ");
  return html("details", { class: "vector", ontoggle: () => (all.textContent = `${numbers.length} numbers: ${list(numbers)}`) },
    html("summary", {}, html("b", {}, name), html("span", { class: "number" }, ` (${list(numbers.slice(0, 2))}, …)`), canvas),
    all);
}
