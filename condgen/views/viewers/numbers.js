// Reading and printing numbers.

export const unpack = (base64) =>
  new Float32Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const peak = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
export const argmax = (values) => values.indexOf(Math.max(...values));

export const fixed = (value, digits = 2) =>
  value.toFixed(digits).replace(/^-(?=[0.]+$)/, "").replace("-", "−");

/** Three decimals where they tell something, else powers of ten. */
export const decimal = (value) =>
  value === 0 || (value >= 0.001 && value < 1e4)
    ? String(Number(value.toFixed(value < 100 ? 3 : 0)))
    : value.toExponential(1).replace("-", "−").replace("+", "");

export const probability = (logP) => decimal(Math.exp(logP));

/** "−1.20 − 0.42 − 0.03" */
export const terms = (logPs) =>
  logPs.map((logP, index) => (index ? `− ${fixed(-logP)}` : fixed(logP))).join(" ");
