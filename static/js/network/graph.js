// A graph of accounts, drawn by sigma.js. A subclass adds the nodes and edges, and has `titleOf`.
import { byId } from "./elements.js";
import { drawMarks, drawPulses } from "./marks.js";
import { readPalette } from "./palette.js";

const PADDING = 26;
/** How far outside a node a click still picks it, in pixels. */
const SLACK = 12;

function showAbsence() {
  byId("no-graph").hidden = false;
  for (const part of document.querySelectorAll("[data-needs-graph]")) part.hidden = true;
}

/** Null where the browser cannot draw it. */
export async function createGraph(Kind, page) {
  try {
    // Each defines a global. Without WebGL, sigma throws as soon as it is loaded.
    await Promise.all([
      import("../../vendor/graphology-0.26.0/graphology.umd.min.js"),
      import("../../vendor/sigma-3.0.3/sigma.min.js"),
    ]);
    return new Kind(page);
  } catch {
    showAbsence();
    return null;
  }
}

export class Graph {
  #container = byId("graph");
  graph = new graphology.MultiDirectedGraph();
  palette = readPalette(this.#container);
  #font = getComputedStyle(this.#container).fontFamily;
  page;
  #sigma;
  #selected;
  frame;
  /** The nodes as last rendered, in pixels. */
  #nodes = [];
  #drawnFrom;

  constructor(page) {
    this.page = page;
    this.#sigma = new Sigma(this.graph, this.#container, {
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
      this.palette = readPalette(this.#container);
      this.#refresh();
    });
    this.#listenForPicks();
    this.#listenForZoom();
  }

  #refresh() {
    this.#drawnFrom = null;
    this.page.redraw();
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
    const { select, ticks } = this.page;
    const mouse = this.#sigma.getMouseCaptor();
    let pressed;
    // The browser's own clicks: sigma takes any two quick ones for a double, however far apart.
    const onClick = ({ offsetX: x, offsetY: y, detail }) => {
      if (Math.hypot(x - pressed?.offsetX, y - pressed?.offsetY) > SLACK) return;
      const account = this.#nodeAt({ x, y });
      select(account);
      if (detail === 2 && account !== null) ticks?.toggle(account);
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
      this.#container.title = account === null ? "" : this.titleOf(account);
    });
  }

  #listenForZoom() {
    const camera = this.#sigma.getCamera();
    const zoomTo = (ratio) => {
      const centre = this.#sigma.getNodeDisplayData(this.#selected) ?? camera.getState();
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
  #measure(spaceFor) {
    const { offsetWidth: width, offsetHeight: height } = this.#container;
    const aspect = Math.max(1, width - 2 * PADDING) / Math.max(1, height - 2 * PADDING);
    const room = Math.sqrt((0.7 * width * height) / spaceFor);
    this.frame = { width, height, aspect, room, font: this.#font };
    this.#sigma.setCustomBBox({ x: [-aspect, aspect], y: [-1, 1] });
  }

  #drawOverlays() {
    if (!this.frame) return;
    this.#nodes = this.graph.mapNodes((_, node) => ({
      ...node,
      ...this.#sigma.graphToViewport(node),
      size: this.#sigma.scaleSize(node.size),
    }));
    const frame = { ...this.frame, room: this.frame.room / this.#sigma.getCamera().ratio };
    const active = this.#nodes.filter((node) => node.posted);
    drawMarks(byId("marks"), this.#nodes, this.palette, frame);
    drawPulses(byId("pulses"), active, this.palette, frame);
  }

  /** Empties the graph for a new picture. False, and nothing changes, if `from` is as it was. */
  begin(from, { selected, spaceFor }) {
    if (this.#drawnFrom === from.join("|")) return false;
    this.#drawnFrom = from.join("|");
    this.#selected = selected;
    this.graph.clear();
    this.#measure(spaceFor);
    return true;
  }
}
