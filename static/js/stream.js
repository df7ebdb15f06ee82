// The socket: hands on each update once and in order, however often the connection drops.

const NOT_ALLOWED = 4403;
const FIRST_WAIT = 500;
const LONGEST_WAIT = 10_000;

/** `onState` is told "open", "lost" or "refused". `onUpdate` returns true after the last update. */
export function follow(path, { after = 0, onUpdate, onState }) {
  let wait = FIRST_WAIT;
  let ended = false;

  function connect() {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = new WebSocket(`${scheme}://${location.host}${path}?after=${after}`);
    socket.addEventListener("open", () => onState("open"));
    socket.addEventListener("message", ({ data }) => {
      const update = JSON.parse(data);
      if (update.number === after + 1) {
        after = update.number;
        wait = FIRST_WAIT;
        ended = onUpdate(update);
      }
      // Totals would be wrong for good after a gap, and reconnecting fills it.
      if (ended || update.number > after) socket.close();
    });
    socket.addEventListener("close", ({ code }) => {
      if (ended) return;
      onState(code === NOT_ALLOWED ? "refused" : "lost");
      if (code === NOT_ALLOWED) return;
      // Uneven, so that the viewers of a restarted server do not all return at once.
      setTimeout(connect, wait * (1 + Math.random() / 2));
      wait = Math.min(wait * 2, LONGEST_WAIT);
    });
  }

  connect();
}
