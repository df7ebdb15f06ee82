// Ties the dashboard's parts to the stream. However much arrives, they are drawn once a frame.

import { follow } from "../stream.js";
import { listenForTabs, reveal } from "../tabs.js";
import { CitationGraph } from "./citation-graph.js";
import { CitationTable } from "./citation-table.js";
import { byId, say } from "./elements.js";
import { drawFeed } from "./feed.js";
import { createGraph } from "./graph.js";
import { History } from "./history.js";
import { drawRecord } from "./record.js";
import { showResult } from "./result.js";
import { ReviewForm } from "./review.js";
import { sceneAt } from "./scene.js";
import { watchForStalls } from "./stalls.js";
import { announceUpdate, drawStatus, showCatchingUp, showConnection } from "./status.js";
import { Ticks } from "./ticks.js";
import { Timeline } from "./timeline.js";
import { Totals } from "./totals.js";
import { Transport } from "./transport.js";

const setup = JSON.parse(byId("setup").textContent);
const history = new History();
const totals = new Totals(history, setup.accounts);
const ticks = new Ticks(setup, redraw);
let graph = null;
let selected = null;
let isDrawDue = false;

const page = { setup, history, ticks, select, redraw, goTo: (step) => transport.goTo(step) };
const transport = new Transport(page);
const table = new CitationTable(page);
const timeline = new Timeline(page);
const reviewForm = setup.isDetector ? new ReviewForm(page) : null;

function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    if (history.number >= Math.max(1, setup.latest)) draw();
    else showCatchingUp(page);
  });
}

function draw() {
  const scene = sceneAt(transport.step, { setup, history, totals, selected });
  drawStatus(scene, setup);
  transport.draw();
  reviewForm?.draw();
  drawRecord(scene, page);
  table.draw(scene);
  timeline.draw(scene);
  drawFeed(scene);
  graph?.draw(scene, table.rows);
}

function select(account) {
  selected = account;
  reveal(byId(account === null ? "feed" : "account"));
  redraw();
}

function receive(update) {
  history.add(update);
  byId("delay").hidden = true;
  ticks.follow(update);
  ticks.open = setup.isDetector && !history.isOver;
  if (update.number >= setup.latest) announceUpdate(update, setup);
  if (update.reveal) {
    byId("network").classList.add("revealed");
    table.reveal("role");
    showResult(setup.resultUrl, update.number > setup.latest);
  }
  redraw();
  return history.isOver;
}

document.addEventListener("click", ({ target }) => {
  const { account, step, opens } = target.closest("#network button, [data-opens]")?.dataset ?? {};
  if (account) select(Number(account));
  if (step) transport.goTo(Number(step));
  if (opens) byId(opens).showModal();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && say(byId("failure"), ""));

listenForTabs();
// A panel is drawn only while it is shown, and a tab takes the focus when it is chosen.
for (const type of ["click", "focusin"]) byId("tabs").addEventListener(type, redraw);
follow(setup.socketPath, { onUpdate: receive, onState: showConnection });
watchForStalls(page);
graph = await createGraph(CitationGraph, page);
redraw();
