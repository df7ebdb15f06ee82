// The stylesheet's colours as numbers, since a canvas cannot read light-dark().
import { element } from "./elements.js";

const TOKENS = ["surface", "edge", "text", "muted", "accent", "warn", "bad", "amplifier"];

export function readPalette(container) {
  const probe = container.appendChild(element("span"));
  const palette = {};
  for (const token of TOKENS) {
    probe.style.color = `var(--${token})`;
    palette[token] = getComputedStyle(probe).color;
  }
  probe.remove();
  return palette;
}

const channels = (colour) => colour.match(/[\d.]+/g).slice(0, 3);

/** A colour thinned with the background: sigma's blending would brighten a translucent one. */
export function faded(palette, token, strength) {
  const behind = channels(palette.surface);
  const mixed = channels(palette[token]).map((value, i) =>
    Math.round(value * strength + behind[i] * (1 - strength)),
  );
  return `rgb(${mixed.join(",")})`;
}
