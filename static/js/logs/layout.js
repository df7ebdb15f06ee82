// Where a log's accounts are drawn: each group has a box, in which its ties pull like springs.

const ROUNDS = 120;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

const weight = (groups) => groups.reduce((sum, members) => sum + members.length + 2, 0);

/** Halves a box along its longer side until each group has a part, by its size. */
function boxes(groups, box) {
  if (groups.length < 2) return groups.map(() => box);
  let cut = 1;
  while (cut < groups.length - 1 && weight(groups.slice(0, cut + 1)) <= weight(groups) / 2) cut++;
  const share = weight(groups.slice(0, cut)) / weight(groups);
  const [start, length] = box.width >= box.height ? ["x", "width"] : ["y", "height"];
  const first = box[length] * share;
  const second = { ...box, [start]: box[start] + first, [length]: box[length] - first };
  return [
    ...boxes(groups.slice(0, cut), { ...box, [length]: first }),
    ...boxes(groups.slice(cut), second),
  ];
}

/** Every account repels every other, ties attract, and the middle holds the loose ones. */
function settle(members, pairs) {
  const points = new Map(
    members.map((account, i) => {
      const [radius, angle] = [Math.sqrt(i + 0.5), i * GOLDEN_ANGLE + 0.6];
      return [account, { x: radius * Math.cos(angle), y: radius * Math.sin(angle), ties: 0 }];
    }),
  );
  const springs = pairs
    .map(([one, other]) => [points.get(one), points.get(other)])
    .filter(([a, b]) => a && b);
  for (const point of springs.flat()) point.ties++;
  const all = [...points.values()];
  for (let round = ROUNDS; round > 0; round--) {
    for (const a of all) {
      [a.dx, a.dy] = [-0.5 * a.x, -0.5 * a.y];
      for (const b of all) {
        const squared = (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + 1e-6;
        a.dx += (a.x - b.x) / squared;
        a.dy += (a.y - b.y) / squared;
      }
    }
    for (const [a, b] of springs) {
      // Weaker between busy accounts, or a crew in which all are tied would shrink to a dot.
      const pull = Math.hypot(a.x - b.x, a.y - b.y) / Math.min(a.ties, b.ties);
      a.dx += (b.x - a.x) * pull;
      a.dy += (b.y - a.y) * pull;
      b.dx += (a.x - b.x) * pull;
      b.dy += (a.y - b.y) * pull;
    }
    for (const a of all) {
      const stride = Math.min(1, round / ROUNDS / (Math.hypot(a.dx, a.dy) + 1e-6));
      a.x += a.dx * stride;
      a.y += a.dy * stride;
    }
  }
  return points;
}

function stretch(points, axis, start, length, margin) {
  const values = points.map((point) => point[axis]);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  for (const point of points) {
    const along = most > least ? (point[axis] - least) / (most - least) : 0.5;
    point[axis] = start + length * (margin + (1 - 2 * margin) * along);
  }
}

/** A point for each account, with x from -aspect to aspect and y from -1 to 1. */
export function layOut(groups, pairs, aspect) {
  const places = new Map();
  boxes(groups, { x: -aspect, y: -1, width: 2 * aspect, height: 2 }).forEach((box, i) => {
    const points = settle(groups[i], pairs);
    const margin = 0.04 + 0.5 / groups[i].length;
    stretch([...points.values()], "x", box.x, box.width, margin);
    stretch([...points.values()], "y", box.y, box.height, margin);
    for (const [account, { x, y }] of points) places.set(account, { x, y: -y });
  });
  return places;
}
