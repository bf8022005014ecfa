// The board of a game that declares one. The server says where all is, and what to click.

import { label, svg } from "./dom.js";
import { hexagon, square } from "./grids.js";

const CELL = 100;
const circle = (x, y, r) => svg("circle", { cx: x, cy: y, r });
const SHAPES = {
  squares: (x, y) => square(x, y, 3),
  hexagons: hexagon,
  points: (x, y) => circle(x, y, 46),
};

export const declared = { draw, clicks: (move) => (move.clicks.length ? [move.clicks] : []) };

function draw(scene, { view: { board } }) {
  const scaled = (items) => items.map((item) => ({ ...item, x: CELL * item.x, y: CELL * item.y }));
  const [cells, labels, shape] = [scaled(board.cells), scaled(board.labels), SHAPES[board.style]];
  for (const [from, to] of board.links.map((ends) => ends.map((end) => cells[end]))) {
    scene.add(svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }), "link");
  }
  for (const { name, x, y, piece } of cells) {
    if (board.style === "points") scene.add(circle(x, y, 11), "axis");
    else scene.add(shape(x, y), board.style === "hexagons" ? "cell hex" : "cell");
    if (piece) scene.add(disc(piece, x, y, 36));
    if (!labels.length) scene.add(label(x, y - (piece ? 48 : 29), name, "axis name", 18));
    const area = shape(x, y);
    area.classList.toggle("bare", !piece);
    scene.spot(name, area, x, piece ? y + 32 : y);
  }
  for (const { text, x, y } of labels) scene.add(label(x, y, text, "axis", 20));

  const span = (axis) => {
    const edges = [[cells, 62], [labels, 18]].flatMap(([items, reach]) =>
      items.flatMap((item) => [item[axis] - reach, item[axis] + reach]),
    );
    return [Math.min(...edges), Math.max(...edges)];
  };
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const [middle, counters] = [(left + right) / 2, Object.entries(board.counters)];
  board.hands.forEach((hand, n) => {
    const x = middle + 120 * (n - board.hands.length / 2) + 32;
    const count = label(x + 52, bottom + 32, `×${hand.count}`, "count", 24);
    scene.add(svg("g", {}, disc(hand, x, bottom + 32, 24), count), "hand");
  });
  const below = bottom + (board.hands.length ? 64 : 0);
  counters.forEach(([name, value], n) => {
    scene.add(label(middle, below + 30 * n + 16, `${name}: ${value}`, "count", 20));
  });
  const width = Math.max(right - left, 120 * board.hands.length);
  scene.frame(middle - width / 2, top, width, below + 30 * counters.length - top);
}

const disc = ({ letter, owner }, x, y, radius) =>
  svg("g", { class: `disc owner${owner}` }, circle(x, y, radius), label(x, y, letter, "", radius));
