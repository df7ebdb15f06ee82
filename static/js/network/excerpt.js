// Chooses the accounts and citations to draw, few enough to be read.

const MOST_ACCOUNTS = 400;
/** A filtered view keeps each account's place, so more than these would overlap. */
export const ROWS_DRAWN = 80;
const MOST_STEPS = 8;
/** Older steps are drawn only while the edges stay within this. */
const EDGE_BUDGET = 120;
const MOST_EDGES = 400;
const MOST_CITERS = 25;
const MOST_CITED = 8;

function chooseAccounts(accounts, rows, marked) {
  if (accounts > MOST_ACCOUNTS) return new Set([...rows.slice(0, ROWS_DRAWN), ...marked]);
  return new Set(Array(accounts).keys());
}

function recentEdges({ history, step }, drawn) {
  const edges = [];
  let steps = 0;
  while (steps < Math.min(MOST_STEPS, step)) {
    const found = [];
    history.eachCitation(step - steps, step - steps, (from, to) => {
      if (drawn.has(from) && drawn.has(to)) found.push({ from, to, age: steps });
    });
    if (steps && edges.length + found.length > EDGE_BUDGET) break;
    edges.push(...found.slice(0, MOST_EDGES));
    steps++;
  }
  return { recent: edges.reverse(), steps };
}

function selectedEdges(selection) {
  if (!selection) return [];
  const { account, citers, cites } = selection;
  return [
    ...cites.slice(0, MOST_CITED).map(([to, times]) => ({ from: account, to, times })),
    ...citers.slice(0, MOST_CITERS).map(([from, times]) => ({ from, to: account, times })),
  ];
}

export function excerpt(scene, { accounts, rows, ticked }) {
  const ties = selectedEdges(scene.selection);
  const near = new Set(ties.flatMap(({ from, to }) => [from, to]));
  if (scene.selection) near.add(scene.selection.account);
  const drawn = chooseAccounts(accounts, rows, [...ticked, ...near]);
  return { drawn, near, ties, ...recentEdges(scene, drawn) };
}
