// The graph: accounts as nodes and citations as edges, drawn by sigma.js.
import { byId, say, write } from "./elements.js";
import { excerpt, ROWS_DRAWN } from "./excerpt.js";
import { place } from "./layout.js";
import { drawMarks, drawPulses, pulse, ROOMY } from "./marks.js";
import { faded, readPalette } from "./palette.js";
import { count, number } from "./wording.js";

const PADDING = 26;
/** How far outside a node a click still picks it, in pixels. */
const SLACK = 12;
const SMALLEST_CROSSED = 6.5;
const ROLE_COLOURS = { propagandist: "bad", amplifier: "amplifier" };

function showAbsence() {
  byId("no-graph").hidden = false;
  for (const part of document.querySelectorAll("[data-needs-graph]")) part.hidden = true;
}

/** Null where the browser cannot draw it. */
export async function createGraph(page) {
  try {
    // Each defines a global. Without WebGL, sigma throws as soon as it is loaded.
    await Promise.all([
      import("../../vendor/graphology-0.26.0/graphology.umd.min.js"),
      import("../../vendor/sigma-3.0.3/sigma.min.js"),
    ]);
    return new Graph(page);
  } catch {
    showAbsence();
    return null;
  }
}

class Graph {
  #container = byId("graph");
  #graph = new graphology.MultiDirectedGraph();
  #palette = readPalette(this.#container);
  #font = getComputedStyle(this.#container).fontFamily;
  #page;
  #sigma;
  #scene;
  #frame;
  /** The nodes as last rendered, in pixels. */
  #nodes = [];
  #drawnFrom;

  constructor(page) {
    this.#page = page;
    this.#sigma = new Sigma(this.#graph, this.#container, {
      allowInvalidContainer: true,
      defaultDrawNodeHover() {},
      defaultEdgeType: "arrow",
      edgeProgramClasses: {
        arrow: Sigma.rendering.createEdgeArrowProgram({
          lengthToThicknessRatio: 4,
          widenessToThicknessRatio: 3.2,
        }),
      },
      enableCameraRotation: false,
      maxCameraRatio: 1,
      minCameraRatio: 0.05,
      minEdgeThickness: 1.4,
      renderLabels: false,
      stagePadding: PADDING,
    });
    this.#sigma.on("afterRender", () => this.#drawOverlays());
    this.#container.addEventListener("webglcontextlost", showAbsence, true);
    new ResizeObserver(() => this.#refresh()).observe(this.#container);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.#palette = readPalette(this.#container);
      this.#refresh();
    });
    this.#listenForPicks();
    this.#listenForZoom();
  }

  #refresh() {
    this.#drawnFrom = null;
    this.#page.redraw();
  }

  #nodeAt({ x, y }) {
    let nearest = null;
    let least = SLACK;
    for (const node of this.#nodes) {
      const gap = Math.hypot(node.x - x, node.y - y) - node.size;
      if (gap < least) [nearest, least] = [node.account, gap];
    }
    return nearest;
  }

  #listenForPicks() {
    const { select, ticks } = this.#page;
    const mouse = this.#sigma.getMouseCaptor();
    let pressed;
    // The browser's own clicks: sigma takes any two quick ones for a double, however far apart.
    const onClick = ({ offsetX: x, offsetY: y, detail }) => {
      if (Math.hypot(x - pressed?.offsetX, y - pressed?.offsetY) > SLACK) return;
      const account = this.#nodeAt({ x, y });
      select(account);
      if (detail === 2 && account !== null) ticks.toggle(account);
    };
    this.#container.addEventListener("click", onClick, true);
    this.#container.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
      pressed = { offsetX, offsetY };
    });
    mouse.on("doubleClick", (event) => event.preventSigmaDefault());
    this.#sigma.getTouchCaptor().on("tap", ({ touches, previousTouches }) => {
      select(this.#nodeAt(touches[0] ?? previousTouches[0]));
    });
    mouse.on("mousemove", (point) => {
      const account = this.#nodeAt(point);
      this.#container.classList.toggle("pointing", account !== null);
      const cited = count(this.#scene?.totals.cited[account], "time");
      this.#container.title = account === null ? "" : `Account ${account}, cited ${cited}`;
    });
  }

  #listenForZoom() {
    const camera = this.#sigma.getCamera();
    const zoomTo = (ratio) => {
      const selected = this.#scene?.selection?.account;
      const centre = this.#sigma.getNodeDisplayData(selected) ?? camera.getState();
      camera.setState(ratio < 1 ? { ratio, x: centre.x, y: centre.y } : { ratio, x: 0.5, y: 0.5 });
    };
    byId("zoom-in").addEventListener("click", () => zoomTo(camera.ratio / 2));
    byId("zoom-out").addEventListener("click", () => zoomTo(Math.min(1, camera.ratio * 2)));
    camera.on("updated", ({ ratio }) => this.#container.classList.toggle("zoomed", ratio < 1));
    // The graph fills much of the screen, and must not stop the page from scrolling.
    const keepFromSigma = (type, when) =>
      this.#container.addEventListener(type, (event) => when(event) && event.stopPropagation(), {
        capture: true,
        passive: true,
      });
    keepFromSigma("wheel", (event) => !event.ctrlKey && !event.metaKey);
    keepFromSigma("touchstart", () => camera.ratio === 1);
  }

  /** The layout is stretched to the shape of the container. */
  #measure(drawn) {
    const { offsetWidth: width, offsetHeight: height } = this.#container;
    const aspect = Math.max(1, width - 2 * PADDING) / Math.max(1, height - 2 * PADDING);
    const room = Math.sqrt(
      (0.7 * width * height) / Math.max(drawn, Math.min(200, this.#page.setup.accounts)),
    );
    this.#frame = { width, height, aspect, room, font: this.#font };
    this.#sigma.setCustomBBox({ x: [-aspect, aspect], y: [-1, 1] });
  }

  #addNodes(scene, { drawn, near }) {
    const { setup, ticks } = this.#page;
    const { cited } = scene.totals;
    const { room, aspect } = this.#frame;
    const filtered = drawn.size < setup.accounts;
    const largest = Math.min(26, room * (filtered ? 0.2 : 0.34));
    const smallest = Math.max(2, Math.min(7, room * 0.06));
    // The floor keeps the first few citations from filling the scale.
    const most = Math.max(20, ...[...drawn].map((account) => cited[account]));
    const posted = new Set(scene.history.authorsIn(scene.step));
    const plain = faded(this.#palette, "edge", 0.9);
    const dim = faded(this.#palette, "edge", 0.45);
    for (const account of drawn) {
      const { x, y } = place(account, setup.accounts);
      const role = scene.history.roleOf(account);
      const selected = account === scene.selection?.account;
      const ticked = ticks.open && ticks.accounts.has(account);
      const dimmed = near.size > 1 && !near.has(account) && !ticked;
      const token = ROLE_COLOURS[role] ?? (selected && "accent");
      const color = token && faded(this.#palette, token, dimmed && filtered ? 0.45 : 1);
      const size = smallest + (largest - smallest) * Math.sqrt(cited[account] / most);
      this.#graph.addNode(account, {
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
    const sparse = this.#frame.room > ROOMY;
    const strength = (sparse ? 0.85 : 0.4) * (ties.length ? 0.45 : 1);
    for (const { from, to, age } of recent) {
      const color = faded(this.#palette, "edge", strength * (1 - (0.8 * age) / steps));
      this.#graph.addEdge(from, to, { color, size: sparse ? 2.2 : 1.4 });
    }
    const most = Math.max(4, ...ties.map(({ times }) => times));
    for (const { from, to, times } of ties) {
      const token = to === scene.selection.account ? "accent" : "muted";
      const color = faded(this.#palette, token, 0.35 + (0.55 * times) / most);
      this.#graph.addEdge(from, to, { color, size: 1.3 + (1.7 * times) / most });
    }
  }

  #drawOverlays() {
    if (!this.#frame) return;
    this.#nodes = this.#graph.mapNodes((_, node) => ({
      ...node,
      ...this.#sigma.graphToViewport(node),
      size: this.#sigma.scaleSize(node.size),
    }));
    const frame = { ...this.#frame, room: this.#frame.room / this.#sigma.getCamera().ratio };
    const active = this.#nodes.filter((node) => node.posted);
    drawMarks(byId("marks"), this.#nodes, this.#palette, frame);
    drawPulses(byId("pulses"), active, this.#palette, frame);
  }

  #describe(scene, { drawn, steps }) {
    const { accounts } = this.#page.setup;
    const span = steps > 1 ? `the last ${steps} steps` : "this step";
    const ties = scene.selection ? `, and ${scene.selection.account}’s main ties` : "";
    write(byId("edges"), `Citations in ${span}${ties}`);
    const notice =
      `Filtered: ${number(drawn.size)} of ${number(accounts)} accounts are drawn. They are the ` +
      `table’s first ${ROWS_DRAWN}, any that are ticked, and the selected one with its ties.`;
    say(byId("filtered"), drawn.size < accounts ? notice : "");
  }

  draw(scene, rows) {
    const { setup, ticks } = this.#page;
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
    if (this.#drawnFrom === from.join("|")) return;
    this.#drawnFrom = from.join("|");
    if (step > this.#scene?.step) pulse(byId("pulses"));
    this.#scene = scene;
    this.#describe(scene, part);
    this.#graph.clear();
    this.#measure(part.drawn.size);
    this.#addNodes(scene, part);
    this.#addEdges(scene, part);
  }
}
