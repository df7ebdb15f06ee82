// The texts of the selected account's posts. The stream carries only a sample of them.
import { request } from "./requests.js";

const BETWEEN_REQUESTS = 1000;
const AFTER_A_FAILURE = 4000;

export class Texts {
  failure = "";
  #account = null;
  #posts = new Map();
  #busy = false;
  #page;

  constructor(page) {
    this.#page = page;
  }

  get(post) {
    return this.#posts.get(post);
  }

  /** Fetches the account's posts unless its newest is known, and then redraws the page. */
  async want(account, newest) {
    if (this.#busy || newest === undefined || this.#posts.has(newest)) return;
    const again = account === this.#account;
    this.#account = account;
    this.#busy = true;
    // A running simulation adds posts faster than they are worth asking for.
    const pause = again ? (this.failure ? AFTER_A_FAILURE : BETWEEN_REQUESTS) : 0;
    await new Promise((resume) => setTimeout(resume, pause));
    try {
      const { posts } = JSON.parse(await request(`${this.#page.setup.accountsUrl}${account}/`));
      this.#posts = new Map(posts.map((post) => [post.id, post]));
      this.failure = "";
    } catch ({ message }) {
      this.failure = `The posts’ texts did not load. ${message}`;
    }
    this.#busy = false;
    this.#page.redraw();
  }
}
