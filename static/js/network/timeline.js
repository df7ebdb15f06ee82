// The selected account: when its citations arrive, its ties, and its posts, flags and moves.
import { drawDelays } from "./delays.js";
import { accountButton, byId, element, list, say, write } from "./elements.js";
import { aside, emptyEntry, fillEntry } from "./entries.js";
import { Texts } from "./texts.js";
import { capitalised, count, moveInWords, percent, spaced } from "./wording.js";

const MOST_ENTRIES = 100;
const MOST_TIES = 5;
const MOST_CITATIONS = 24;

function drawTies(container, ties) {
  container.parentElement.hidden = !ties.length;
  list(container, ties.slice(0, MOST_TIES), {
    key: ([account]) => account,
    create: ([account]) => accountButton(account, " ", aside("")),
    update: (button, [, times]) => write(button.lastChild, `×${times}`),
  });
}

/** The flags, moves and closing of an account, as of the scene's step. */
function eventsOf({ history, reviews, step, isBurned }, account) {
  const flags = reviews
    .filter(({ flags }) => flags.some((flag) => flag.account_id === account))
    .map((review) => ({ step: review.step, tone: "warning", text: "Flagged" }));
  const moves = history.moves
    .filter((move) => move.account_id === account && move.step <= step)
    .map((move) => {
      const text = `${capitalised(moveInWords(move))}. ${move.reasoning}`;
      return { step: move.step, tone: "error", text };
    });
  if (isBurned(account) && !history.roles) {
    moves.push({ step: history.burnedAt.get(account), tone: "error", text: "Burned" });
  }
  return [...flags, ...moves];
}

function createEntry({ step, tone, text }) {
  if (tone) {
    const when = element("b", {}, `Step ${step} `);
    return element("li", {}, element("p", { class: `notice words ${tone}` }, when, text));
  }
  return emptyEntry();
}

function updatePost(entry, { step, citations }, post) {
  const some = citations.length > MOST_CITATIONS;
  const lead = some ? `Cited ${citations.length} times, first by` : "Cited by";
  fillEntry(entry, {
    about: [`Step ${step}`, ...(post ? [spaced(post.topic), post.framing] : [])].join(" · "),
    text: post?.text ?? "…",
    lead: citations.length ? lead : "Not cited",
    others: citations
      .slice(0, MOST_CITATIONS)
      .map(({ id, citer, delay }) => ({ id, account: citer, name: citer, delay: `+${delay}` })),
  });
}

export class Timeline {
  #panel = byId("account-panel");
  #page;
  #texts;
  #account = null;
  #pictured = "";

  constructor(page) {
    this.#page = page;
    this.#texts = new Texts(page);
    byId("tick-selected").addEventListener("click", () => page.ticks.toggle(this.#account));
  }

  #drawHeading(scene, account) {
    const { setup, ticks } = this.#page;
    const { totals, history } = scene;
    write(byId("account-title"), `Account ${account}`);
    say(byId("account-status"), scene.statusOf(account));
    const role = history.roleOf(account) ?? "";
    say(byId("account-role"), capitalised(role));
    byId("account-role").className = `badge ${role}`;
    byId("tick-selected").parentElement.hidden = !ticks.open;
    ticks.show(byId("tick-selected"), account);
    const facts = [
      count(totals.posts[account], "post"),
      `cited ${count(totals.cited[account], "time")}`,
    ];
    const together = setup.timing ? totals.together(account) : null;
    if (together === null) facts.push(`${count(totals.made[account], "citation")} made`);
    else facts.push(`together in ${percent(together)} of ${count(totals.pairs[account], "pair")}`);
    write(byId("account-facts"), facts.join(" · "));
  }

  #drawPicture({ totals, selection: { account, posts } }) {
    const pictured = `${account} ${totals.cited[account]}`;
    if (pictured === this.#pictured) return;
    this.#pictured = pictured;
    // Where timing is the evidence, a post with one citation has no pair to show.
    const { timing } = this.#page.setup;
    const cited = posts.filter(({ citations }) => citations.length > (timing ? 1 : 0));
    const which = timing ? "cited twice or more" : "cited";
    byId("delays").parentElement.hidden = !cited.length;
    say(byId("no-delays"), cited.length ? "" : `None of its posts has been ${which} yet.`);
    const rows = drawDelays(byId("delays"), cited, timing ? 20 : 8);
    const newest = rows < cited.length ? `, the newest ${rows} of ${cited.length}` : "";
    write(byId("delays-rows"), `A row is a post that was ${which}${newest}.`);
  }

  draw(scene) {
    const { selection } = scene;
    byId("no-account").hidden = Boolean(selection);
    byId("account").hidden = !selection;
    if (!selection || this.#panel.hidden) return;
    const { account, posts, citers, cites } = selection;
    if (account !== this.#account) this.#panel.scrollTop = 0;
    this.#account = account;
    this.#texts.want(account, posts[0]?.id);
    this.#drawHeading(scene, account);
    this.#drawPicture(scene);
    drawTies(byId("citers"), citers);
    drawTies(byId("cites"), cites);
    say(byId("texts-failure"), this.#texts.failure);
    const entries = [...eventsOf(scene, account), ...posts].sort((a, b) => b.step - a.step);
    list(byId("timeline"), entries.slice(0, MOST_ENTRIES), {
      key: (entry) => entry.id ?? `${entry.step} ${entry.text}`,
      create: createEntry,
      update: (node, entry) => entry.tone || updatePost(node, entry, this.#texts.get(entry.id)),
    });
    const bounded = `These are the newest ${MOST_ENTRIES}. Go back a few steps to see earlier ones.`;
    say(byId("timeline-bound"), entries.length > MOST_ENTRIES ? bounded : "");
  }
}
