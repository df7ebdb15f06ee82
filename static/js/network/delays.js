// The picture of when an account's citations arrive: a row a post, and the delay along it.
import { shape } from "./elements.js";

const WIDTH = 440;
const LEFT = 34;
const TOP = 16;
const MOST_ROWS = 60;

/** Splits a post's delays, soonest first, wherever more than a step passes with no citation. */
function runsOf(citations) {
  const runs = [];
  for (const { delay } of citations) {
    if (delay - runs.at(-1)?.at(-1) <= 1) runs.at(-1).push(delay);
    else runs.push([delay]);
  }
  return runs;
}

function drawRun(run, y, { x, cell, radius }) {
  const parts = [];
  if (run.length > 1) {
    const ends = { x1: x(run[0]) - cell / 4, x2: x(run.at(-1)) + cell / 4, y1: y, y2: y };
    parts.push(shape("line", { class: "bunch", ...ends, "stroke-width": 2 * radius + 3 }));
  }
  for (const delay of new Set(run)) {
    const dots = run.filter((each) => each === delay).length;
    const apart = Math.min(2 * radius + 0.5, (cell - 2 * radius) / Math.max(1, dots - 1));
    for (let i = 0; i < dots; i++) {
      const cx = x(delay) + (i - (dots - 1) / 2) * apart;
      parts.push(shape("circle", { class: run.length > 1 ? "close" : "", cx, cy: y, r: radius }));
    }
  }
  return parts;
}

function drawAxis(longest, height, x) {
  const parts = [shape("text", { x: 0, y: 9 }, "Step")];
  const every = longest > 12 ? 5 * Math.ceil(longest / 50) : 1;
  for (let delay = 1; delay <= longest; delay++) {
    if (delay > 1 && delay % every) continue;
    parts.push(
      shape("line", { x1: x(delay), x2: x(delay), y1: TOP - 3, y2: height }),
      shape("text", { x: x(delay), y: 9, "text-anchor": "middle" }, `+${delay}`),
    );
  }
  return parts;
}

/** Draws the newest of the posts and returns how many. */
export function drawDelays(svg, posts, usualLongest) {
  const rows = posts.slice(0, MOST_ROWS);
  const longest = Math.max(usualLongest, ...rows.map(({ citations }) => citations.at(-1).delay));
  const pitch = Math.max(8, Math.min(13, 170 / rows.length));
  const height = TOP + rows.length * pitch;
  const cell = (WIDTH - LEFT - 4) / longest;
  const scale = { cell, radius: pitch > 10 ? 2.8 : 2.2, x: (delay) => LEFT + (delay - 0.5) * cell };
  const parts = drawAxis(longest, height, scale.x);
  rows.forEach(({ step, citations }, row) => {
    const y = TOP + (row + 0.5) * pitch;
    if (pitch > 10 || row % 2 === 0) parts.push(shape("text", { x: 0, y: y + 3.5 }, String(step)));
    parts.push(shape("line", { class: "row", x1: LEFT, x2: WIDTH, y1: y, y2: y }));
    for (const run of runsOf(citations)) parts.push(...drawRun(run, y, scale));
  });
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${height + 2}`);
  svg.replaceChildren(...parts);
  return rows.length;
}
