// The one state. All that is on the page, and its address, is drawn from it.

export const state = {
  databases: [],
  page: null, // "shelf", "play" or "about"; none until an address has been followed
  game: null, // see game.js
  addressed: false, // whether the address is this state's, and so may be rewritten
  hints: true,
  computer: null, // the side that it plays
  flipped: false,
  viewer: null, // the side that the chart is drawn for, if one was chosen
  chosen: [], // the spots clicked so far, on the way to a move
  refusal: "", // why the last click made no move
  editor: null, // a position that is being set up
  record: null, // the games of a file that was opened
  scope: "all", // of the statistics
  error: "",
  task: null, // aborts the change that is waiting for the server
  delay: null, // "slow" or "down", while the server keeps a request waiting
  loaded: new Map(), // see `loading`
};

let draw;

export function drawWith(drawing) {
  draw = drawing;
}

export function update(changes) {
  Object.assign(state, changes);
  draw();
}

/** Make a change at once, and give up any that is on its way. */
export function interrupt(changes) {
  state.task?.abort();
  update({ task: null, error: "", chosen: [], refusal: "", ...changes });
}

/** Make the changes that `work(signal)` comes back with, unless another comes first. */
export async function run(work) {
  const task = new AbortController();
  interrupt({ task });
  const changes = await work(task.signal).catch((error) => ({ error: error.message }));
  if (state.task === task) update({ task: null, ...changes });
}

/** `{ answer }` or `{ error }` once `load` has ended, and `{}` until then. It runs once for a key. */
export function loading(key, load) {
  const keep = (outcome) => update({ loaded: state.loaded.set(key, outcome) });
  if (!state.loaded.has(key)) {
    state.loaded.set(key, {});
    load().then(
      (answer) => keep({ answer }),
      (error) => keep({ error: error.message }),
    );
  }
  return state.loaded.get(key);
}
