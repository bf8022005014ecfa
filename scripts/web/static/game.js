// A game so far: `{ database, about, steps, at }`. It is never changed in place.
//
// A step has the server's `turn` for a position, and the `move` that led to it.

import { ask } from "./api.js";

export const stepOf = (game) => game.steps[game.at];
export const turnOf = (game) => stepOf(game).turn;
export const isPuzzle = (game) => game.about.kind === "puzzle";
export const isLatest = (game) => game.at === game.steps.length - 1;
export const canFlip = (game) => game.steps[0].turn.drawing?.flips;
export const nameOf = (game, side) => game.steps[0].turn.players[side].name;

/** `start` may give a `position`, and the `side` to move if that does not tell it. */
export async function openGame(database, start, signal) {
  const [about, turn] = await Promise.all([
    ask(database, "about", {}, { signal }),
    ask(database, "turn", start, { signal }),
  ]);
  return { database, about, steps: [{ turn }], at: 0 };
}

/** After a move, by its text. What could be redone is kept if this is its first move. */
export async function played(game, text, signal) {
  const { moves, position } = turnOf(game);
  const move = moves.find((option) => option.move === text);
  if (!move) throw new Error(`There is no move '${text}' in ${position}.`);
  if (game.steps[game.at + 1]?.move.move === text) return { ...game, at: game.at + 1 };
  const turn = await ask(game.database, "turn", move.next, { signal });
  return { ...game, steps: [...cut(game).steps, { turn, move }], at: game.at + 1 };
}

/** `{ game }` after as many of the moves as can be played, with the `error` of the next. */
export async function replayed(game, texts, signal) {
  try {
    for (const text of texts) game = await played(game, text, signal);
    return { game };
  } catch (error) {
    return { game, error: error.message };
  }
}

/** With nothing to redo. */
export const cut = (game) => ({ ...game, steps: game.steps.slice(0, game.at + 1) });

/** The number before each of some moves in a record, as in "1. e4 e5", given who makes them. */
export function numbering(game, sides, before = 0) {
  let number = 1 + game.steps.slice(0, before).filter(({ turn }) => turn.side).length;
  return sides.map((side, n) => {
    if (!game.about.numbered) return "";
    const written = side ? (n ? "" : `${number}…`) : `${number}.`;
    number += side;
    return written;
  });
}
