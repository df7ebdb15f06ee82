// The strongest pairs, each with a button for the shares behind it.
import { byId, element, list, namedButton, say } from "../network/elements.js";
import { count } from "../network/wording.js";

const MOST_ENTRIES = 100;

export function drawPairs({ network, group }) {
  if (byId("pairs-panel").hidden) return;
  const pairs = network.pairs.filter(([one]) => !group || network.group[one] === group);
  const create = ([one, other, objects]) => {
    const data = { "data-account": one, "data-other": other };
    return element(
      "li",
      { class: "ties" },
      ...[one, other].map((account) => namedButton(account, network.name[account])),
      element("button", { class: "account behind", ...data }, `${count(objects, "object")}`),
    );
  };
  list(byId("pairs"), pairs.slice(0, MOST_ENTRIES), { key: String, create });
  const bounded = `These are the strongest ${MOST_ENTRIES}. The downloads have every pair.`;
  say(byId("pairs-bound"), pairs.length > MOST_ENTRIES ? bounded : "");
}
