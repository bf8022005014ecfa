// What a player can do to the game.

import { leaveFailedAddress, navigate } from "./address.js";
import { ask, pause } from "./api.js";
import { cut, isLatest, isPuzzle, openGame, played, replayed, turnOf } from "./game.js";
import { interrupt, run, state, update } from "./state.js";

const THINKING_MS = 350;
const MOST_RECORD_BYTES = 2e6;

const isComputers = ({ side, result }) => side === state.computer && !result;

/** While an address loads, the game on show is about to go. */
const isSettled = () => state.game && (state.addressed || !state.task);

export function play(...moves) {
  const { game, task, computer } = state;
  // A second click was aimed at a position that is about to go.
  if (task || !game) return;
  leaveFailedAddress();
  // The computer replies only at the end of the game so far.
  run((signal) => replayed(computer === null ? game : cut(game), moves, signal));
}

export function playBest() {
  const [best] = turnOf(state.game).moves;
  if (best) play(best.move);
}

/** It waits while an earlier position is looked at. Among its best moves it sets traps. */
export function letComputerMove() {
  const { game, task, error, editor, addressed } = state;
  if (!game || task || error || editor || !addressed) return;
  if (!isLatest(game) || !isComputers(turnOf(game))) return;
  const equal = turnOf(game).moves.filter((move) => move.best);
  const traps = (move) => (move.wrong_replies ?? 0) / (move.replies || 1);
  const best = equal.filter((move) => traps(move) === traps(equal[0]));
  if (!best.length) return;
  run(async (signal) => {
    await pause(THINKING_MS);
    return { game: await played(game, best[Math.floor(Math.random() * best.length)].move, signal) };
  });
}

export function goTo(index) {
  if (!isSettled()) return;
  leaveFailedAddress();
  interrupt({ game: { ...state.game, at: Math.min(index, state.game.steps.length - 1) } });
}

/** One turn back or forward, past the computer's. A piece that is up is put back first. */
export function travel(way) {
  const { game, chosen } = state;
  if (chosen.length && way < 0) return update({ chosen: [] });
  const isStop = (at) =>
    !game.steps[at + way] || isPuzzle(game) || !isComputers(game.steps[at].turn);
  let at = game.at + way;
  if (!game.steps[at]) return;
  while (!isStop(at)) at += way;
  // Where the computer began, there is no earlier turn of the player's to go back to.
  if (way > 0 || isPuzzle(game) || !isComputers(game.steps[at].turn)) goTo(at);
}

/** To the player's first turn. */
export function restart() {
  const { steps } = state.game;
  const first = isPuzzle(state.game) ? 0 : steps.findIndex(({ turn }) => !isComputers(turn));
  goTo(Math.max(first, 0));
}

export function setComputer(computer) {
  if (!isSettled()) return update({});
  leaveFailedAddress();
  const { game } = state;
  interrupt({ computer, viewer: null, game: computer === turnOf(game).side ? cut(game) : game });
}

export const openDatabase = (name) =>
  navigate(async (signal) => {
    const page = state.page === "about" ? "about" : "play";
    const fresh = { page, computer: null, flipped: false, record: null, scope: "all" };
    return { ...fresh, game: await openGame(name, {}, signal) };
  });

export const newGame = () =>
  navigate(async (signal) => ({ game: await openGame(state.game.database, {}, signal) }));

/** A position that does not tell who is to move leaves that as it is. */
export function openPosition(position, side = turnOf(state.game).side) {
  const { database } = state.game;
  const shown = turnOf(state.game);
  navigate(async (signal) => {
    const game = await openGame(database, position ? { position, side } : {}, signal);
    const isSame = turnOf(game).position === shown.position && turnOf(game).side === shown.side;
    return isSame ? { editor: null } : { game };
  });
}

/** `source` is a text or a file. */
export const openRecord = (source) =>
  navigate(async (signal) => {
    const file = new Blob([source]);
    if (file.size > MOST_RECORD_BYTES)
      throw new Error("The record is over 2 MB: use `strongsolve annotate`.");
    const options = { method: "POST", body: await file.arrayBuffer(), signal };
    return recorded(await ask(state.game.database, "record", {}, options), 0, signal);
  });

export const openRecorded = (index) => navigate((signal) => recorded(state.record, index, signal));

async function recorded({ games, count }, index, signal) {
  const { position, moves, error } = games[index];
  const shown = { record: { games, count, index }, error: error ?? "" };
  if (position === null) return shown;
  const game = await openGame(state.game.database, { position }, signal);
  return { ...shown, computer: null, hints: true, ...(await replayed(game, moves, signal)) };
}
