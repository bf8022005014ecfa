// The explorer: draws the page from the state, and wires up the controls.

import { showAbout } from "./about.js";
import * as actions from "./actions.js";
import { followAddress, writeAddress } from "./address.js";
import { showBoard } from "./board.js";
import { byId, differs, html, show } from "./dom.js";
import { showEditor, startEditing } from "./editor.js";
import { canFlip, isLatest, isPuzzle, nameOf, stepOf, turnOf } from "./game.js";
import { showLine, showMoves, showPlayers, showStatus } from "./panels.js";
import { showRecord } from "./record.js";
import { showShelf, titleOf } from "./shelf.js";
import { drawWith, interrupt, state, update } from "./state.js";

const DELAYS = {
  slow: "Waiting for the server…",
  down: "The server does not answer. Is `strongsolve serve` running? This page will go on when it is.",
};
const [FLATTEST, TALLEST] = [0.42, 1.15]; // the board's box, as height over width

function draw() {
  const { page, game, databases, error, delay } = state;
  writeAddress();
  Object.assign(byId("error"), { textContent: error, hidden: !error });
  Object.assign(byId("waiting"), { textContent: DELAYS[delay] ?? "", hidden: !delay });
  for (const name of ["shelf", "play", "about"]) byId(name).hidden = page !== name;
  for (const name of ["play", "about"]) {
    Object.assign(byId(`show-${name}`), { ariaPressed: page === name, hidden: !game });
  }
  show("database", [databases], () => [
    html("option", { value: "", hidden: "" }, "Choose a database"),
    databases.map((database) => html("option", { value: database.name }, titleOf(database))),
  ]);
  if (!state.task) byId("database").value = game?.database ?? "";
  document.title = game ? `${game.about.game} · strongsolve` : "strongsolve";
  ({ shelf: showShelf, about: showAbout, play: showPlay })[page]?.();
  actions.letComputerMove();
  byId("play").ariaBusy = Boolean(state.task);
}

function showPlay() {
  const { game, editor, hints, computer, chosen } = state;
  const [turn, first] = [turnOf(game), game.steps[0].turn];
  // The box keeps the first board's shape, so the buttons under it stay still.
  const [, , width, height] = first.drawing?.frame ?? [0, 0, 1, 0];
  byId("board").style.aspectRatio = 1 / Math.min(Math.max(height / width, FLATTEST), TALLEST);
  byId("editor").hidden = !editor;
  for (const id of ["players", "options", "record"]) byId(id).inert = Boolean(editor);
  byId("controls").hidden = Boolean(editor);
  if (editor) showEditor();
  else [showStatus, showBoard].forEach((part) => part());
  [showPlayers, showMoves, showLine, showRecord].forEach((part) => part());
  if (differs("position", [stepOf(game)])) byId("position").value = turn.position;
  const sides = isPuzzle(game) ? ["the puzzle"] : [nameOf(game, 0), nameOf(game, 1)];
  show("computer", [first], () => [
    html("option", { value: "" }, "nobody"),
    sides.map((name, side) => html("option", { value: side }, name)),
  ]);
  byId("computer").value = computer ?? "";
  byId("hints").checked = hints;
  byId("restart").disabled = game.at === 0;
  byId("undo").disabled = game.at === 0 && !chosen.length;
  byId("redo").disabled = isLatest(game);
  byId("best").disabled = Boolean(turn.result);
  byId("flip").hidden = !canFlip(game);
  byId("edit").hidden = !turn.placing;
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    byId("copy").textContent = "Copied";
    setTimeout(() => (byId("copy").textContent = "Copy link"), 1500);
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP by another machine.
    prompt("The link to this position:", location.href);
  }
}

const KEYS = {
  ArrowLeft: () => actions.travel(-1),
  ArrowRight: () => actions.travel(1),
  Home: actions.restart,
  End: () => actions.goTo(Infinity),
  Escape: () => update({ chosen: [], refusal: "" }),
  b: actions.playBest,
  f: () => update({ flipped: !state.flipped }),
  h: () => update({ hints: !state.hints }),
};
const CLICKS = {
  restart: KEYS.Home,
  undo: KEYS.ArrowLeft,
  redo: KEYS.ArrowRight,
  best: KEYS.b,
  flip: KEYS.f,
  hints: KEYS.h,
  new: actions.newGame,
  edit: startEditing,
  copy: copyLink,
  error: () => update({ error: "" }),
  "show-play": () => update({ page: "play" }),
  "show-about": () => update({ page: "about" }),
};

function onKey(event) {
  const { key, target } = event;
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    target.matches("textarea, input[type=number]")
  )
    return;
  // A closed list would take these as a choice. Enter, Space and Alt+Down still open it.
  if (target.matches("select") && /^(Arrow.*|Page.*|Home|End|\S)$/.test(key))
    event.preventDefault();
  if (state.editor && key === "Escape") return interrupt({ editor: null });
  const action = KEYS[key.length === 1 ? key.toLowerCase() : key];
  if (!action || state.page !== "play" || state.editor) return;
  event.preventDefault();
  action();
}

function onSubmit(form, field, open) {
  byId(form).onsubmit = (event) => {
    event.preventDefault();
    open(byId(field).value.trim());
  };
}

for (const [id, action] of Object.entries(CLICKS)) byId(id).onclick = () => void action();
byId("computer").onchange = ({ target: { value } }) =>
  actions.setComputer(value ? Number(value) : null);
byId("database").onchange = ({ target }) => actions.openDatabase(target.value);
byId("record-file").onchange = ({ target }) => {
  if (target.files.length) actions.openRecord(target.files[0]);
  target.value = "";
};
onSubmit("paste", "position", actions.openPosition);
onSubmit("paste-record", "moves-text", actions.openRecord);
byId("position").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  byId("paste").requestSubmit();
};
addEventListener("keydown", onKey);
addEventListener("popstate", followAddress);

drawWith(draw);
followAddress();
