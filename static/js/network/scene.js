// The network as of one step, which is what every part of the page draws.

/** The distinct accounts of a list, each with its count, most frequent first. */
function ranked(accounts) {
  const counts = new Map();
  for (const account of accounts) counts.set(account, (counts.get(account) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

const flaggedIn = (reviews) =>
  new Set(reviews.flatMap(({ flags }) => flags.map((flag) => flag.account_id)));

function describe(history, account, step) {
  const posts = history.postsOf(account, step);
  return {
    account,
    posts,
    citers: ranked(posts.flatMap(({ citations }) => citations.map(({ citer }) => citer))),
    cites: ranked(history.citedBy(account, step)),
  };
}

export function sceneAt(step, { setup, history, totals, selected }) {
  totals.moveTo(step);
  const reviews = history.reviews.filter((review) => review.step <= step);
  const everFlagged = flaggedIn(reviews);
  const flagged =
    setup.flagLasts === "end" ? everFlagged : flaggedIn(reviews.slice(-setup.flagLasts));
  const isBurned = (account) => history.burnedAt.get(account) <= step;
  return {
    step,
    history,
    totals,
    reviews,
    flagged,
    everFlagged,
    isBurned,
    typical: totals.typical(),
    selection: selected === null ? null : describe(history, selected, step),
    statusOf(account) {
      if (isBurned(account)) return "Burned";
      if (flagged.has(account)) return "Flagged";
      return everFlagged.has(account) ? "Was flagged" : "";
    },
  };
}
