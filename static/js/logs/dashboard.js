// A real log in the network dashboard's graph, table and timeline.
import { byId, say } from "../network/elements.js";
import { createGraph } from "../network/graph.js";
import { request } from "../network/requests.js";
import { number } from "../network/wording.js";
import { listenForTabs, reveal } from "../tabs.js";
import { LogGraph } from "./graph.js";
import { Network } from "./network.js";
import { drawPairs } from "./pairs.js";
import { LogTable } from "./table.js";
import { LogTimeline } from "./timeline.js";

const setup = JSON.parse(byId("setup").textContent);

async function show(network) {
  let graph = null;
  let selection = null;
  let isDrawDue = false;
  const page = { setup, network, select, redraw };
  const table = new LogTable(page);
  const timeline = new LogTimeline(page);

  function redraw() {
    if (isDrawDue) return;
    isDrawDue = true;
    requestAnimationFrame(() => {
      isDrawDue = false;
      const group = Number(byId("group").value);
      const shown = network.accounts.filter((each) => !group || network.group[each] === group);
      const scene = { network, group, shown, selection };
      table.draw(scene);
      timeline.draw(scene);
      drawPairs(scene);
      graph?.draw(scene, table.rows);
    });
  }

  /** With `other`, the tie between the two. */
  function select(account, other = null) {
    selection = account === null ? null : { account, other };
    const hadFocus = byId("pairs").contains(document.activeElement);
    reveal(byId(account === null ? "pairs" : "account"));
    if (hadFocus && selection) byId("account-panel").focus({ preventScroll: true });
    redraw();
  }

  byId("network").addEventListener("click", ({ target }) => {
    const { account, other } = target.closest("button")?.dataset ?? {};
    if (account) select(Number(account), other ? Number(other) : null);
  });
  for (const type of ["click", "focusin"]) byId("tabs").addEventListener(type, redraw);
  if (network.pairs.length < network.pair_count) {
    const sent = `${number(network.pairs.length)} of ${number(network.pair_count)} pairs`;
    const rest = "An account’s counts and shares, and the downloads, cover them all.";
    say(byId("some-sent"), `This page has the strongest ${sent}. ${rest}`);
  }
  redraw();
  graph = await createGraph(LogGraph, page);
  redraw();
}

listenForTabs();
document
  .querySelector("[data-opens]")
  .addEventListener("click", () => byId("deleting").showModal());
request(`${setup.url}accounts/?${setup.query}`).then(
  (text) => show(new Network(JSON.parse(text))),
  ({ message }) => say(byId("failure"), `The accounts did not load. ${message}`),
);
