// What is drawn over sigma's discs: rings, crosses, the roles' shapes, numbers and pulses.

/** With more pixels than these between accounts, there is room for detail, or for numbers. */
export const ROOMY = 70;
const LEGIBLE = 32;
const LEGIBLE_NAMES = 50;
const PULSE_LASTS = 700;
const LABEL_CELL = 6;
let running = null;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Corners, in radii. A shape covers the disc under it. */
const SHAPES = {
  propagandist: [
    [0, -1.45],
    [1.45, 0],
    [0, 1.45],
    [-1.45, 0],
  ],
  amplifier: [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ],
};

const reach = ({ size, role }) => size * (role in SHAPES ? 1.45 : 1);
const isRinged = (node) => node.ticked || node.flagged || node.wasFlagged;
const outerReach = (node) => reach(node) + (isRinged(node) ? 5 : 0);

function ring(pen, { x, y }, radius, colour, width, dashes = []) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.setLineDash(dashes);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

function drawShape(pen, { x, y, size, role, color }) {
  pen.beginPath();
  for (const [dx, dy] of SHAPES[role]) pen.lineTo(x + dx * size, y + dy * size);
  pen.fillStyle = color;
  pen.fill();
}

function drawCross(pen, { x, y, size }, palette) {
  const arm = Math.max(3, size * 0.6);
  pen.beginPath();
  for (const side of [-arm, arm]) {
    pen.moveTo(x - arm, y - side);
    pen.lineTo(x + arm, y + side);
  }
  pen.setLineDash([]);
  for (const [colour, width] of [
    [palette.surface, 3.5],
    [palette.text, 1.75],
  ]) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
  }
}

function drawNode(pen, node, palette) {
  if (node.selected) {
    pen.globalAlpha = 0.2;
    ring(pen, node, outerReach(node) + 4, palette.accent, 8);
  }
  pen.globalAlpha = 1;
  if (node.role in SHAPES) drawShape(pen, node);
  if (node.dimmed && node.filtered) pen.globalAlpha = 0.4;
  if (node.burned) drawCross(pen, node, palette);
  if (node.flagged) ring(pen, node, reach(node) + 3.5, palette.warn, 2.5);
  else if (node.wasFlagged && !node.ticked) ring(pen, node, reach(node) + 3.5, palette.warn, 1);
  if (node.ticked) ring(pen, node, reach(node) + (node.flagged ? 7.5 : 4), palette.text, 2, [4, 3]);
}

/** The cells of a coarse grid that a box touches. */
function cellsOf(left, top, width, height) {
  const cells = [];
  for (let x = Math.round(left / LABEL_CELL); x * LABEL_CELL < left + width; x++) {
    for (let y = Math.round(top / LABEL_CELL); y * LABEL_CELL < top + height; y++) {
      cells.push(x * 4096 + y);
    }
  }
  return cells;
}

/** Numbers the accounts that matter most first, and leaves out any that would cover another. */
function drawLabels(pen, nodes, palette, { font, room }) {
  const matters = (node) =>
    node.selected ||
    isRinged(node) ||
    node.role === "propagandist" ||
    (room > LEGIBLE && (node.near || node.role === "amplifier"));
  const weight = (node) => node.size + 100 * matters(node) + 100 * node.selected;
  const height = room > ROOMY ? 14 : 10;
  const taken = new Set();
  Object.assign(pen, { textAlign: "center", textBaseline: "top", lineJoin: "round", lineWidth: 3 });
  pen.font = `500 ${height}px ${font}`;
  pen.strokeStyle = palette.surface;
  pen.setLineDash([]);
  for (const node of nodes.toSorted((a, b) => weight(b) - weight(a))) {
    if (node.dimmed && node.filtered && room < ROOMY) continue;
    const legible = node.name ? LEGIBLE_NAMES : LEGIBLE;
    if (!matters(node) && room < (node.dimmed ? ROOMY : legible)) continue;
    const text = node.name ?? String(node.account);
    const width = text.length * height * 0.65;
    const top = node.y + outerReach(node) + (node.ticked && node.flagged ? 6 : 3);
    const cells = cellsOf(node.x - width / 2, top, width, height);
    if (cells.some((cell) => taken.has(cell))) continue;
    for (const cell of cells) taken.add(cell);
    pen.fillStyle = matters(node) ? palette.text : palette.muted;
    pen.strokeText(text, node.x, top);
    pen.fillText(text, node.x, top);
  }
}

/** Clears a canvas and fits it to its box on the page. */
function penOf(canvas, { width, height }) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** `nodes` are in pixels. `room` is the usual distance between two of them. */
export function drawMarks(canvas, nodes, palette, frame) {
  const pen = penOf(canvas, frame);
  for (const node of nodes) drawNode(pen, node, palette);
  pen.globalAlpha = 1;
  drawLabels(pen, nodes, palette, frame);
}

/** Halos, on a canvas of their own: the browser fades it, so no script runs during a pulse. */
export function drawPulses(canvas, nodes, palette, frame) {
  const pen = penOf(canvas, frame);
  for (const node of nodes) ring(pen, node, reach(node) + 2, palette.accent, 4);
}

export function pulse(canvas) {
  // At most three a second, however fast the steps come.
  if (stillness.matches || running?.currentTime < PULSE_LASTS / 2) return;
  running?.cancel();
  running = canvas.animate({ opacity: [0.2, 0.6, 0], offset: [0, 0.2, 1] }, PULSE_LASTS);
}
