// The address holds the whole game. Another game gets an entry of its own in the browser's history.

import { ask } from "./api.js";
import { isLatest, openGame, replayed } from "./game.js";
import { run, state, update } from "./state.js";

const RETRY_MS = 500;

let isNewEntry = false;
let retry;

/** Make the changes that `work` comes back with, and leave the present address for Back. */
export const navigate = (work) =>
  run(async (signal) => {
    const changes = await work(signal);
    signal.throwIfAborted();
    if (!changes.game && !changes.page) return changes;
    isNewEntry = true;
    return { page: "play", addressed: true, editor: null, viewer: null, ...changes };
  });

export function writeAddress() {
  if (!state.addressed) return;
  const [address, write] = [`#${link()}`, isNewEntry ? "pushState" : "replaceState"];
  try {
    if (address !== location.hash) history[write](null, "", address);
  } catch {
    // Browsers refuse or ignore a flood of writes, as from a key that is held down.
  }
  clearTimeout(retry);
  if (address === location.hash) isNewEntry = false;
  else retry = setTimeout(writeAddress, RETRY_MS);
}

function link() {
  const { game, page, hints, computer, flipped } = state;
  if (page === "shelf") return "page=shelf";
  const { position, side } = game.steps[0].turn;
  const parts = new URLSearchParams({ db: game.database, position });
  if (side) parts.set("side", side);
  for (const { move } of game.steps.slice(1)) parts.append("move", move.move);
  if (!isLatest(game)) parts.set("at", game.at);
  if (!hints) parts.set("hints", "off");
  if (computer !== null) parts.set("computer", computer);
  if (flipped) parts.set("flip", "on");
  if (page !== "play") parts.set("page", page);
  return parts;
}

/** Nothing is written to the address until all of it has loaded, so none is ever lost. */
export function followAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  state.addressed = false;
  run(async (signal) => {
    if (!state.databases.length)
      update({ databases: await ask(null, "databases", {}, { signal }) });
    const only = state.databases.length === 1 || parts.has("position") || parts.has("move");
    const database =
      parts.get("db") ?? (only && !parts.has("page") ? state.databases[0].name : null);
    const shelf = { page: "shelf", game: null, editor: null, record: null };
    if (database === null) return { ...shelf, addressed: true };
    const start = ["position", "side"]
      .filter((key) => parts.has(key))
      .map((key) => [key, parts.get(key)]);
    try {
      const opened = await openGame(database, start, signal);
      const { game, error = "" } = await replayed(opened, parts.getAll("move"), signal);
      const at = /^\d+$/.test(parts.get("at"))
        ? Math.min(Number(parts.get("at")), game.at)
        : game.at;
      return { ...shelf, ...settingsIn(parts), game: { ...game, at }, addressed: !error, error };
    } catch (error) {
      return { ...shelf, error: error.message };
    }
  });
}

const settingsIn = (parts) => ({
  page: parts.get("page") === "about" ? "about" : "play",
  hints: parts.get("hints") !== "off",
  computer: [0, 1].find((side) => String(side) === parts.get("computer")) ?? null,
  flipped: parts.has("flip"),
  viewer: null,
});

/** After a link that failed, play goes on in a new entry. */
export function leaveFailedAddress() {
  if (state.addressed || state.task) return;
  [state.addressed, isNewEntry] = [true, true];
}
