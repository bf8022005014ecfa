// Boards of cells. Any game whose text is rows of marks gets one.

import { label, range, svg } from "./dom.js";

const CELL = 100;
const CHESS = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟" };
// The ways in which each animal steps, as digits of a numeric keypad.
const ANIMALS = { l: "12346789", g: "2468", e: "1379", c: "8", h: "246789" };

const cellName = (column, row) => String.fromCharCode(97 + column) + (row + 1);
const isEmpty = (mark) => ".-_".includes(mark);

/** A position's marks as `rows[row][column]`, the bottom row first; null if it is no board. */
export function readRows(position, name) {
  let board = position.split(" ")[0];
  if (name === "chess") board = board.replace(/\d/g, (count) => ".".repeat(count));
  if (!board.includes("/") && name !== "sliding" && !/^[XO.#]+( [XO])?$/.test(position)) return null;
  const listed = board.includes(",") || name === "sliding";
  const rows = board.split("/").map((row) => (listed ? row.split(",") : [...row]));
  const width = rows[0].length;
  const fits = width && width <= 26 && rows.length <= 26;
  return fits && rows.every((row) => row.length === width) ? rows.reverse() : null;
}

const cellsOf = (rows) =>
  rows.flatMap((marks, row) =>
    marks.map((mark, column) => ({ mark, row, column, key: cellName(column, row) })),
  );

export function drawGrid(scene, { view }, name, columns) {
  const rows = readRows(view.position, name);
  const [width, height, hex] = [rows[0].length, rows.length, name === "hex"];
  const pitch = hex ? 86.6 : CELL;
  const centre = ({ column, row }) => [
    CELL * (column + 0.5 + (hex ? (height - 1 - row) / 2 : 0)),
    pitch * (height - 1 - row) + CELL / 2,
  ];
  const bottom = pitch * (height - 1) + CELL;
  const right = centre({ column: width - 0.5, row: 0 })[0];
  const [above, gap] = [name === "dobutsu" ? 92 : columns ? 54 : hex ? 30 : 8, hex ? 26 : 0];
  const below = name === "dobutsu" ? 120 : 34 + gap;
  scene.frame(-30 - 1.5 * gap, -above, right + 60 + 3 * gap, bottom + above + below);
  if (columns) scene.add(svg("rect", { class: "rack", width: right, height: bottom, rx: 14 }));
  if (hex) drawShores(scene, width, centre);

  for (const cell of cellsOf(rows)) {
    const [x, y] = centre(cell);
    const shape = () => (hex ? hexagon(x, y) : square(x, y, name === "chess" ? 0 : 3));
    const shade = name === "chess" ? ["dark", "light"][(cell.row + cell.column) % 2] : "";
    if (columns) scene.add(svg("circle", { class: "hole", cx: x, cy: y, r: 41 }));
    else scene.add(shape(), `cell ${shade} ${name ?? ""}`);
    if (!isEmpty(cell.mark)) scene.add(piece(cell.mark, x, y, name, columns));
    const area = shape();
    area.classList.toggle("bare", isEmpty(cell.mark));
    if (!columns) scene.spot(cell.key, area, x, isEmpty(cell.mark) ? y : y + 32);
  }
  for (const column of range(width)) {
    const [x] = centre({ column, row: hex ? -1 : 0 });
    const heading = columns ? column + 1 : cellName(column, 0)[0];
    scene.add(label(x, bottom + 17 + gap, heading, "axis", 20));
    if (!columns) continue;
    const area = { x: x - 48, y: -50, width: 96, height: bottom + 50, rx: 12, class: "tall" };
    scene.spot(`column ${column + 1}`, svg("rect", area), x, -26);
  }
  for (const row of columns ? [] : range(height)) {
    const [x, y] = centre({ column: 0, row });
    scene.add(label(x - 66 - gap * 1.1, y, row + 1, "axis", 20));
  }
  if (name === "dobutsu") drawHands(scene, view.position, bottom);
}

/** Whether every move is the number of the column into which it drops a stone. */
export const dropsInColumns = ({ position, moves }) =>
  moves.length > 0 &&
  moves.every((move) => {
    const changed = changes(position, move.position);
    return changed.length === 1 && String(changed[0].column + 1) === move.move;
  });

/** The ways to click a move: from the cells that it names, or else from those that it changes. */
export function gridClicks(move, position, name, columns) {
  if (columns) return [[`column ${move.move}`]];
  const rows = readRows(position, name);
  const marks = new Map(cellsOf(rows).map((cell) => [cell.key, cell.mark]));
  const drop = /^([A-Za-z])[*@]([a-z]\d+)$/.exec(move.move);
  if (drop) return [name === "dobutsu" ? [`hand ${drop[1].toLowerCase()}`, drop[2]] : [drop[2]]];
  const named = move.move.match(/[a-z]\d+/g) ?? [];
  const changed = changes(position, move.position, name);
  const filled = changed.filter((cell) => isEmpty(cell.mark));
  if (named.length && named.every((key) => marks.has(key))) {
    // A domino can be laid from either end.
    const domino = [named, changed, filled].every((cells) => cells.length === 2);
    return domino ? [named, [named[1], named[0]]] : [named];
  }
  const left = changed.filter((cell) => isEmpty(cell.after));
  const to = filled.length === 1 ? filled[0] : changed.find((cell) => !left.includes(cell));
  const from = left.find((cell) => cell.mark === to?.after);
  if (from) return [move.move === from.mark ? [from.key] : [from.key, to.key]];
  if (changed.length === 1) return [[changed[0].key]];
  return filled.length ? [filled.map((cell) => cell.key)] : [];
}

function changes(before, after, name) {
  const next = readRows(after, name);
  return cellsOf(readRows(before, name))
    .map((cell) => ({ ...cell, after: next?.[cell.row]?.[cell.column] ?? cell.mark }))
    .filter((cell) => cell.after !== cell.mark);
}

export function square(x, y, inset) {
  const [corner, side] = [CELL / 2 - inset, CELL - 2 * inset];
  return svg("rect", { x: x - corner, y: y - corner, width: side, height: side, rx: 3 * inset });
}

export function hexagon(x, y) {
  const angles = range(6).map((n) => (n * Math.PI) / 3);
  const points = angles.map((turn) => [x + 57.7 * Math.sin(turn), y + 57.7 * Math.cos(turn)]);
  return svg("polygon", { points: points.join(" ") });
}

function drawShores(scene, size, centre) {
  const [low, high, middle] = [-0.75, size - 0.25, (size - 1) / 2];
  const corners = [[low, low], [high, low], [high, high], [low, high], [low, low]];
  for (const side of range(4)) {
    const places = [corners[side], corners[side + 1], [middle, middle]];
    const points = places.map(([column, row]) => centre({ column, row })).join(" ");
    scene.add(svg("polygon", { points, class: side % 2 ? "shore O" : "shore X" }));
  }
}

function piece(mark, x, y, name, columns) {
  const upper = mark === mark.toUpperCase();
  if (name === "chess") {
    return label(x, y, `${CHESS[mark.toLowerCase()]}\uFE0E`, upper ? "man white" : "man black", 88);
  }
  if (name === "dobutsu") return animal(mark, x, y, 1);
  if (mark === "#") return svg("g", { class: "covered" }, square(x, y, 3));
  if (mark !== "X" && mark !== "O") {
    const tile = svg("g", { class: upper ? "tile" : "tile second" }, square(x, y, 6));
    return svg("g", {}, tile, label(x, y - 4, mark, "letter", Math.min(42, 110 / mark.length)));
  }
  if (columns || ["othello", "hex", "teeko"].includes(name)) {
    return svg("circle", { cx: x, cy: y, r: columns ? 41 : 36, class: `stone ${mark} ${name ?? ""}` });
  }
  return mark === "X"
    ? svg("path", { d: `M${x - 23} ${y - 23}l46 46m0-46l-46 46`, class: "sign X" })
    : svg("circle", { cx: x, cy: y, r: 26, class: "sign O" });
}

function animal(mark, x, y, scale) {
  const first = mark === mark.toUpperCase();
  const dots = [...ANIMALS[mark.toLowerCase()]].map((digit) => {
    const [across, up] = [((digit - 1) % 3) - 1, Math.floor((digit - 1) / 3) - 1];
    return svg("circle", { cx: 29 * across, cy: -27 * up + 2, r: 4, class: "way" });
  });
  const outline = svg("path", { d: "M0-46 40-35V42H-40V-35Z" });
  const body = { class: first ? "tile" : "tile second", transform: `rotate(${first ? 0 : 180})` };
  return svg(
    "g",
    { transform: `translate(${x} ${y}) scale(${scale})` },
    svg("g", body, outline, dots),
    label(0, 0, mark.toUpperCase(), "letter", 36),
  );
}

function drawHands(scene, position, bottom) {
  const [, held, side] = position.split(" ");
  for (const [marks, y, owner] of [["CEG", bottom + 74, "X"], ["ceg", -46, "O"]]) {
    scene.add(svg("rect", { class: "tray", y: y - 38, width: 3 * CELL, height: 76, rx: 10 }));
    [...marks].forEach((mark, column) => {
      const [count, x] = [held.split(mark).length - 1, CELL * (column + 0.5)];
      if (count) scene.add(animal(mark, x, y, 0.72));
      if (count > 1) scene.add(label(x + 39, y - 24, `×${count}`, "axis", 18));
      const area = svg("rect", { x: x - 46, y: y - 38, width: 92, height: 76, rx: 10 });
      if (owner === side) scene.spot(`hand ${mark.toLowerCase()}`, area, x, y + 27);
    });
  }
}
