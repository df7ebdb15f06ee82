// The newest posts as of the step shown.
import { accountButton, byId, element, list, say } from "./elements.js";
import { number, spaced } from "./wording.js";

const MOST_POSTS = 30;

function createPost({ step, author, topic, text }) {
  const about = element("span", { class: "hint" }, `Step ${step} · ${spaced(topic)}`);
  return element(
    "li",
    {},
    element("p", { class: "ties" }, accountButton(author), about),
    element("p", { class: "words" }, text),
  );
}

function noteOn({ history, step }, posts) {
  if (!posts.length) return "No posts yet. They appear here as the simulation plays.";
  const shown = history.feeds[step].length;
  const made = history.authorsIn(step).length;
  return shown < made ? `A sample: ${shown} of this step’s ${number(made)} posts.` : "";
}

export function drawFeed(scene) {
  if (byId("feed-panel").hidden) return;
  const posts = [];
  for (let step = scene.step; step > 0 && posts.length < MOST_POSTS; step--) {
    posts.push(...scene.history.feeds[step].map((post) => ({ ...post, step })));
  }
  list(byId("feed"), posts, { key: ({ id }) => id, create: createPost });
  say(byId("feed-note"), noteOn(scene, posts));
}
