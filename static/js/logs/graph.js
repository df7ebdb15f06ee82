// A log's graph: accounts as nodes and pairs as edges.
import { byId, say } from "../network/elements.js";
import { Graph } from "../network/graph.js";
import { faded } from "../network/palette.js";
import { count, number } from "../network/wording.js";
import { layOut } from "./layout.js";

const MOST_ACCOUNTS = 300;
const MOST_EDGES = 1500;
const CROWDED = 300;
const MOST_PARTNERS = 25;
const LONGEST_NAME = 16;

function shortened(name) {
  const letters = [...name];
  if (letters.length <= LONGEST_NAME) return name;
  // Long ids often differ only at the end.
  return `${letters.slice(0, 9).join("")}…${letters.slice(-6).join("")}`;
}

export class LogGraph extends Graph {
  #layout = {};

  titleOf(account) {
    const { name, group, ties } = this.page.network;
    return `${name[account]}, in group ${group[account]}, with ${count(ties[account], "tie")}`;
  }

  /** The places are kept while the accounts are the same, so that choosing one moves nothing. */
  #places(accounts) {
    const { network } = this.page;
    const from = `${accounts} ${this.frame.aspect}`;
    if (this.#layout.from !== from) {
      const groups = new Map(accounts.map((account) => [network.group[account], []]));
      for (const account of accounts) groups.get(network.group[account]).push(account);
      const within = new Set(accounts);
      const pairs = network.pairs.filter(([one, other]) => within.has(one) && within.has(other));
      const places = layOut([...groups.values()], pairs.slice(0, MOST_EDGES), this.frame.aspect);
      this.#layout = { from, places };
    }
    return new Map(this.#layout.places);
  }

  /** The selected account's partners that have no place go round it. */
  #addPartners(places, selected) {
    if (!places.has(selected)) places.set(selected, { x: 0, y: 0 });
    const partners = this.page.network.partnersOf(selected).slice(0, MOST_PARTNERS);
    const { x, y } = places.get(selected);
    const [centreX, centreY] = [x - Math.sign(x) * 0.15, y * 0.75];
    partners
      .filter((account) => !places.has(account))
      .forEach((account, i, all) => {
        const [across, up] = [Math.cos, Math.sin].map((f) => f((2 * Math.PI * i) / all.length));
        places.set(account, { x: centreX + 0.2 * across, y: centreY + 0.25 * up });
      });
  }

  #addNodes(places, { selection }) {
    const { network } = this.page;
    const near = new Set(selection ? network.partnersOf(selection.account) : []);
    const most = Math.max(8, ...[...places.keys()].map((account) => network.ties[account]));
    const largest = Math.max(4, Math.min(14, this.frame.room * 0.2));
    for (const [account, place] of places) {
      const selected = account === selection?.account;
      const dimmed = Boolean(selection) && !selected && !near.has(account);
      const isChosen = selected || account === selection?.other;
      this.graph.addNode(account, {
        ...place,
        size: largest * (0.35 + 0.65 * Math.sqrt(network.ties[account] / most)),
        color: faded(this.palette, isChosen ? "accent" : "edge", dimmed ? 0.45 : 1),
        name: shortened(network.name[account]),
        account,
        selected,
        dimmed,
        near: near.has(account),
      });
    }
  }

  /** Gives how many of the pairs between these accounts were left out. */
  #addEdges(places, { selection }) {
    const isOwn = (pair) => pair[0] === selection?.account || pair[1] === selection?.account;
    const pairs = this.page.network.pairs.filter(([a, b]) => places.has(a) && places.has(b));
    const others = pairs.filter((pair) => !isOwn(pair));
    const most = Math.max(4, pairs[0]?.[2] ?? 0);
    const thickest = pairs.length > CROWDED ? 0.8 : 2.8;
    for (const pair of [...others.slice(0, MOST_EDGES).reverse(), ...pairs.filter(isOwn)]) {
      const [one, other, objects] = pair;
      const isAside =
        selection &&
        selection.other !== null &&
        selection.other !== one &&
        selection.other !== other;
      const isLit = isOwn(pair) && !isAside;
      const strength = (0.4 + (0.55 * objects) / most) * (selection && !isOwn(pair) ? 0.45 : 1);
      const color = faded(this.palette, isLit ? "accent" : "edge", strength);
      const size = 1.2 + (thickest * objects) / most;
      this.graph.addEdge(one, other, { type: "line", color, size });
    }
    return Math.max(0, others.length - MOST_EDGES);
  }

  draw(scene, rows) {
    const { network, shown, selection } = scene;
    const accounts = shown.length > MOST_ACCOUNTS ? rows.toSorted((a, b) => a - b) : shown;
    const selected = selection?.account;
    const spaceFor = Math.max(20, accounts.length);
    if (!this.begin([accounts, selected, selection?.other], { selected, spaceFor })) return;
    const places = this.#places(accounts);
    if (selection && network.has(selected)) this.#addPartners(places, selected);
    this.#addNodes(places, scene);
    const leftOut = this.#addEdges(places, scene);
    const notices = [
      accounts.length < shown.length &&
        `Filtered: of ${number(shown.length)} accounts, the table’s rows are drawn, and the selected one with its strongest ties.`,
      leftOut && `Only the strongest ${number(MOST_EDGES)} pairs are drawn.`,
    ];
    say(byId("filtered"), notices.filter(Boolean).join(" "));
  }
}
