// A simulation's graph: accounts as nodes and citations as edges.
import { byId, say, write } from "./elements.js";
import { excerpt, ROWS_DRAWN } from "./excerpt.js";
import { Graph } from "./graph.js";
import { place } from "./layout.js";
import { pulse, ROOMY } from "./marks.js";
import { faded } from "./palette.js";
import { count, number } from "./wording.js";

const SMALLEST_CROSSED = 6.5;
const ROLE_COLOURS = { propagandist: "bad", amplifier: "amplifier" };

export class CitationGraph extends Graph {
  #scene;

  titleOf(account) {
    return `Account ${account}, cited ${count(this.#scene.totals.cited[account], "time")}`;
  }

  #addNodes(scene, { drawn, near }) {
    const { setup, ticks } = this.page;
    const { cited } = scene.totals;
    const { room, aspect } = this.frame;
    const filtered = drawn.size < setup.accounts;
    const largest = Math.min(26, room * (filtered ? 0.2 : 0.34));
    const smallest = Math.max(2, Math.min(7, room * 0.06));
    // The floor keeps the first few citations from filling the scale.
    const most = Math.max(20, ...[...drawn].map((account) => cited[account]));
    const posted = new Set(scene.history.authorsIn(scene.step));
    const plain = faded(this.palette, "edge", 0.9);
    const dim = faded(this.palette, "edge", 0.45);
    for (const account of drawn) {
      const { x, y } = place(account, setup.accounts);
      const role = scene.history.roleOf(account);
      const selected = account === scene.selection?.account;
      const ticked = ticks.open && ticks.accounts.has(account);
      const dimmed = near.size > 1 && !near.has(account) && !ticked;
      const token = ROLE_COLOURS[role] ?? (selected && "accent");
      const color = token && faded(this.palette, token, dimmed && filtered ? 0.45 : 1);
      const size = smallest + (largest - smallest) * Math.sqrt(cited[account] / most);
      this.graph.addNode(account, {
        x: x * aspect,
        y,
        size: scene.isBurned(account) ? Math.max(size, SMALLEST_CROSSED) : size,
        color: color || (dimmed ? dim : plain),
        account,
        role,
        selected,
        dimmed,
        filtered,
        near: near.has(account),
        posted: posted.has(account),
        ticked,
        flagged: scene.flagged.has(account),
        wasFlagged: scene.everFlagged.has(account),
        burned: scene.isBurned(account),
      });
    }
  }

  #addEdges(scene, { recent, steps, ties }) {
    const sparse = this.frame.room > ROOMY;
    const strength = (sparse ? 0.85 : 0.4) * (ties.length ? 0.45 : 1);
    for (const { from, to, age } of recent) {
      const color = faded(this.palette, "edge", strength * (1 - (0.8 * age) / steps));
      this.graph.addEdge(from, to, { color, size: sparse ? 2.2 : 1.4 });
    }
    const most = Math.max(4, ...ties.map(({ times }) => times));
    for (const { from, to, times } of ties) {
      const token = to === scene.selection.account ? "accent" : "muted";
      const color = faded(this.palette, token, 0.35 + (0.55 * times) / most);
      this.graph.addEdge(from, to, { color, size: 1.3 + (1.7 * times) / most });
    }
  }

  #describe(scene, { drawn, steps }) {
    const { accounts } = this.page.setup;
    const span = steps > 1 ? `the last ${steps} steps` : "this step";
    const ties = scene.selection ? `, and ${scene.selection.account}’s main ties` : "";
    write(byId("edges"), `Citations in ${span}${ties}`);
    const notice =
      `Filtered: ${number(drawn.size)} of ${number(accounts)} accounts are drawn. They are the ` +
      `table’s first ${ROWS_DRAWN}, any that are ticked, and the selected one with its ties.`;
    say(byId("filtered"), drawn.size < accounts ? notice : "");
  }

  draw(scene, rows) {
    const { setup, ticks } = this.page;
    const ticked = ticks.open ? [...ticks.accounts] : [];
    const part = excerpt(scene, { accounts: setup.accounts, rows, ticked });
    const { step, reviews, history, selection } = scene;
    const from = [
      step,
      reviews.length,
      !history.roles,
      selection?.account,
      ticked,
      [...part.drawn],
    ];
    const spaceFor = Math.max(part.drawn.size, Math.min(200, setup.accounts));
    if (!this.begin(from, { selected: selection?.account, spaceFor })) return;
    if (step > this.#scene?.step) pulse(byId("pulses"));
    this.#scene = scene;
    this.#describe(scene, part);
    this.#addNodes(scene, part);
    this.#addEdges(scene, part);
  }
}
