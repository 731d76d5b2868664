// A photo with attention laid over it, as a spotlight.
import { html } from "./dom.js";
import { fixed, peak } from "./numbers.js";

const SHADE = [8, 12, 28];
const LIGHT = [255, 205, 50];
const SMOOTH_PIXELS = 160;

/** Red, green, blue and alpha for a weight that is `share` of the largest. */
function spotlight(share) {
  const dark = 0.78 * (1 - share) ** 4;
  const light = 0.8 * share;
  const colour = SHADE.map((shade, i) => (shade * dark + LIGHT[i] * light) / (dark + light));
  return [...colour, 255 * (dark + light)];
}

export function overlay({ photo, size: [width, height], grid: [rows, columns] }, maxHeight) {
  const cells = new OffscreenCanvas(columns, rows).getContext("2d");
  const canvas = html("canvas", { width: SMOOTH_PIXELS, height: SMOOTH_PIXELS });
  const ratio = Math.min(Math.max(width / height, 1 / 8), 8); // a sliver still gets an area
  const element = html("div",
    { class: "overlay", style: `aspect-ratio: ${ratio}; width: min(100%, ${maxHeight * ratio}px)` },
    html("img", { src: photo, alt: "The photo", draggable: "false" }), canvas);

  function draw(weights, smooth = true) {
    const image = new ImageData(columns, rows);
    const largest = peak(weights) || 1;
    weights.forEach((weight, region) => image.data.set(spotlight(weight / largest), 4 * region));
    cells.putImageData(image, 0, 0);
    const context = canvas.getContext("2d");
    context.imageSmoothingEnabled = smooth;
    context.imageSmoothingQuality = "high";
    context.globalCompositeOperation = "copy";
    context.drawImage(cells.canvas, 0, 0, SMOOTH_PIXELS, SMOOTH_PIXELS);
    canvas.style.imageRendering = smooth ? "auto" : "pixelated";
  }
  return { element, draw };
}

export function spotlightScale(weights) {
  const stops = [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const [red, green, blue, alpha] = spotlight(share);
    return `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
  });
  return html("div", { class: "scale" },
    "α 0", html("i", { style: `background: linear-gradient(90deg, ${stops}), #aaa` }),
    fixed(peak(weights), 3));
}
