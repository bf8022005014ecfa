// Sets up a position by placing pieces. The server draws it, and says whether it is legal.

import { openPosition } from "./actions.js";
import { ask } from "./api.js";
import { picture, spotButton } from "./board.js";
import { byId, html, icon, show } from "./dom.js";
import { canFlip, isPuzzle, nameOf, turnOf } from "./game.js";
import { interrupt, run, state } from "./state.js";

export function startEditing() {
  const { placing, side, drawing, position } = turnOf(state.game);
  const stacks = placing.cells.map(([, stack]) => stack);
  const numbers = placing.numbers.map(([, number]) => number);
  interrupt({
    editor: { stacks, numbers, side, piece: placing.pieces[0], placed: { drawing, position } },
  });
  byId("table").scrollIntoView({ block: "nearest" });
}

function edit(changes) {
  const { stacks, numbers, side } = (state.editor = { ...state.editor, ...changes });
  const cells = stacks.map((stack) => stack || ".").join(" ");
  const asked = { position: turnOf(state.game).position, cells, numbers: numbers.join(" "), side };
  run(async (signal) => {
    const placed = await ask(state.game.database, "placed", asked, { signal });
    return { editor: { ...state.editor, placed } };
  });
}

/** The piece replaces any other of its layer, and takes its like away. With none, a cell is emptied. */
function place(cell) {
  const { stacks, piece } = state.editor;
  const isThere = ({ letter }) => stacks[cell].includes(letter);
  const stays = (one) =>
    one === piece ? !isThere(one) : piece && one.layer !== piece.layer && isThere(one);
  const kept = turnOf(state.game)
    .placing.pieces.filter(stays)
    .sort((a, b) => a.layer - b.layer);
  edit({ stacks: stacks.with(cell, kept.map(({ letter }) => letter).join("")) });
}

export function showEditor() {
  const { game, editor, flipped, task } = state;
  const { placing } = turnOf(game);
  const { drawing, position, problem } = editor.placed;
  const names = placing.cells.map(([name]) => name);
  const focused = document.activeElement.closest("#board .spot")?.dataset.spot;
  show("board", [drawing, flipped], () => {
    const cells = drawing.spots.filter(({ name }) => names.includes(name));
    const button = (spot) =>
      spotButton(spot, { class: "spot free", tabindex: 0 }, () => place(names.indexOf(spot.name)));
    return picture(drawing, flipped && canFlip(game), cells.map(button));
  }) &&
    [...byId("board").querySelectorAll(".spot")]
      .find(({ dataset }) => dataset.spot === focused)
      ?.focus();
  show("picker", [null], () => []);
  show("status", [editor.placed], () => [
    html("p", {}, "Choose a piece, and click where it goes"),
    html("p", { class: problem ? "refusal" : "" }, problem ?? position),
  ]);
  show("editor", [placing, editor.piece], () => [
    palette(placing),
    settings(game, placing),
    buttons(),
  ]);
  for (const input of byId("editor").querySelectorAll("[data-number]")) {
    if (input !== document.activeElement) input.value = editor.numbers[input.dataset.number];
  }
  if (byId("edited-side")) byId("edited-side").value = editor.side;
  byId("edited").disabled = Boolean(problem || task);
}

function palette({ pieces }) {
  const button = (piece) => {
    const onclick = () => edit({ piece });
    const attributes = {
      "aria-pressed": piece === state.editor.piece,
      "data-piece": piece?.letter ?? ".",
      onclick,
    };
    return html(
      "button",
      { ...attributes, "aria-label": piece?.letter },
      piece ? icon(piece.face) : "Remove",
    );
  };
  return html("div", { class: "buttons palette" }, [...pieces, null].map(button));
}

function settings(game, { numbers }) {
  const number = ([name], n) => {
    const oninput = ({ target }) =>
      edit({ numbers: state.editor.numbers.with(n, Math.max(Math.trunc(target.value), 0)) });
    return html(
      "label",
      {},
      `${name} `,
      html("input", { type: "number", min: 0, "data-number": n, oninput }),
    );
  };
  const onchange = ({ target }) => edit({ side: Number(target.value) });
  const sides = isPuzzle(game)
    ? []
    : [0, 1].map((side) => html("option", { value: side }, nameOf(game, side)));
  const mover =
    sides.length &&
    html("label", {}, "To move ", html("select", { id: "edited-side", onchange }, sides));
  return html("div", { class: "settings" }, numbers.map(number), mover);
}

const buttons = () =>
  html(
    "div",
    { class: "buttons" },
    html("button", { onclick: () => edit({ stacks: state.editor.stacks.map(() => "") }) }, "Clear"),
    html("button", { onclick: () => interrupt({ editor: null }) }, "Cancel"),
    html(
      "button",
      {
        id: "edited",
        onclick: () => openPosition(state.editor.placed.position, state.editor.side),
      },
      "Play from here",
    ),
  );
