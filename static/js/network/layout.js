// Where an account is drawn. Only its number and the count decide, so nothing moves or hints.

const RING_HOLDS = 24;
const SPIRAL_HOLDS = 400;
const PLASTIC = 1.324717957244746;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A point from -1 to 1: on a ring for a few accounts, on a sunflower's spiral for many. */
export function place(account, accounts) {
  if (accounts > SPIRAL_HOLDS) {
    // Only some are drawn, and the spiral would heap the low numbers in its middle. Steps of
    // these two irrational lengths spread any run of numbers evenly.
    const along = (stride) => 1.9 * ((0.5 + account * stride) % 1) - 0.95;
    return { x: along(1 / PLASTIC), y: along(1 / PLASTIC ** 2) };
  }
  const onRing = accounts <= RING_HOLDS;
  const angle = account * (onRing ? (2 * Math.PI) / accounts : GOLDEN_ANGLE);
  const [x, y] = [Math.sin(angle), Math.cos(angle)];
  // The spiral is pushed out towards the corners, which a disc would leave empty.
  const outline = 1 / Math.cbrt(Math.abs(x) ** 3 + Math.abs(y) ** 3);
  const radius = onRing ? 0.92 : outline * Math.sqrt((account + 0.5) / accounts);
  return { x: radius * x, y: radius * y };
}
