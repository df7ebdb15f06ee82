// Everything that the stream has told. Events are in typed arrays: a city has over a million.

class Column {
  values = new Int32Array(1024);
  length = 0;

  push(value) {
    if (this.length === this.values.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}

const columns = (...names) => Object.fromEntries(names.map((name) => [name, new Column()]));

export class History {
  number = 0;
  step = 0;
  status = "";
  speed = 0;
  error = "";
  reviews = [];
  /** By step. */
  feeds = [];
  /** The step in which each burned account was closed. */
  burnedAt = new Map();
  /** The accounts that are not neutral, once the roles are revealed. */
  roles = null;
  moves = [];

  /** A post's `latest` citation and each citation's `previous` chain the citations of one post. */
  posts = columns("author", "step", "latest");
  /** `pairs` counts the post's earlier citations, and `close` those within a step of this one. */
  citations = columns("citer", "post", "step", "previous", "pairs", "close");
  /** How many there were at the end of each step. */
  postsBy = [0];
  citationsBy = [0];

  get isOver() {
    return this.status === "finished" || this.status === "abandoned";
  }

  add({ number, step, status, speed, error, reviews, steps, reveal }) {
    for (const each of steps) this.#addStep(each);
    this.reviews.push(...reviews);
    Object.assign(this, { number, step, status, speed, error });
    if (!reveal) return;
    this.roles = new Map([
      ...reveal.amplifiers.map((account) => [account, "amplifier"]),
      ...reveal.propagandists.map((account) => [account, "propagandist"]),
    ]);
    this.moves = reveal.moves;
  }

  #addStep({ step, authors, citers, cited, burned, feed }) {
    for (const author of authors) {
      this.posts.author.push(author);
      this.posts.step.push(step);
      this.posts.latest.push(-1);
    }
    for (let i = 0; i < citers.length; i++) this.#addCitation(step, citers[i], cited[i]);
    for (const account of burned) this.burnedAt.set(account, step);
    this.feeds[step] = feed;
    this.postsBy[step] = this.posts.author.length;
    this.citationsBy[step] = this.citations.post.length;
  }

  #addCitation(step, citer, post) {
    const { citations } = this;
    const previous = this.posts.latest.values[post];
    let close = 0;
    for (let i = previous; i >= 0; i = citations.previous.values[i]) {
      if (step - citations.step.values[i] > 1) break;
      close++;
    }
    this.posts.latest.values[post] = citations.post.length;
    citations.pairs.push(previous < 0 ? 0 : citations.pairs.values[previous] + 1);
    citations.close.push(close);
    citations.previous.push(previous);
    citations.citer.push(citer);
    citations.post.push(post);
    citations.step.push(step);
  }

  roleOf(account) {
    return this.roles && (this.roles.get(account) ?? "neutral");
  }

  authorsIn(step) {
    return this.posts.author.values.subarray(this.postsBy[step - 1] ?? 0, this.postsBy[step]);
  }

  /** Calls back with the citer and the cited author of each citation from one step to another. */
  eachCitation(first, last, visit) {
    const citers = this.citations.citer.values;
    const posts = this.citations.post.values;
    const authors = this.posts.author.values;
    const end = this.citationsBy[last];
    for (let i = this.citationsBy[first - 1]; i < end; i++) visit(citers[i], authors[posts[i]]);
  }

  /** An account's posts as of a step, newest first, each with its citations, soonest first. */
  postsOf(account, step) {
    const authors = this.posts.author.values.subarray(0, this.postsBy[step]);
    const found = [];
    for (let id = authors.indexOf(account); id >= 0; id = authors.indexOf(account, id + 1)) {
      found.push({ id, step: this.posts.step.values[id], citations: this.#citationsOf(id, step) });
    }
    return found.reverse();
  }

  #citationsOf(post, until) {
    const { citer, step, previous } = this.citations;
    const posted = this.posts.step.values[post];
    const found = [];
    for (let id = this.posts.latest.values[post]; id >= 0; id = previous.values[id]) {
      if (step.values[id] > until) continue;
      found.push({ id, citer: citer.values[id], delay: step.values[id] - posted });
    }
    return found.reverse();
  }

  /** The author of each post that an account has cited, as of a step. */
  citedBy(account, step) {
    const citers = this.citations.citer.values.subarray(0, this.citationsBy[step]);
    const found = [];
    for (let i = citers.indexOf(account); i >= 0; i = citers.indexOf(account, i + 1)) {
      found.push(this.posts.author.values[this.citations.post.values[i]]);
    }
    return found;
  }
}
