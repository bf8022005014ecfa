// Boards that are not grids of marks: heaps, chips, pits, edges and pegs.

import { label, range, svg } from "./dom.js";

const TOKENS_IN_A_ROW = 8;
const MOST_TOKENS = 32;
const MOST_CHIPS = 6;

const numbers = (text) => (text.match(/\d+/g) ?? []).map(Number);
const disc = (cx, cy, r, kind) => svg("circle", { cx, cy, r, class: kind });
const box = (x, y, width, height, rx, kind) => svg("rect", { x, y, width, height, rx, class: kind });

/** Clicking a token takes it and those after it. */
export const heaps = {
  draw(scene, { view }) {
    const sizes = numbers(view.position);
    const across = Math.max(4, Math.min(TOKENS_IN_A_ROW, Math.max(0, ...sizes)));
    const width = 100 * across + 120;
    let top = 0;
    (sizes.length ? sizes : [0]).forEach((size, heap) => {
      const shown = Math.min(size, MOST_TOKENS);
      const height = 100 * Math.max(1, Math.ceil(shown / across));
      scene.add(box(0, top, width, height, 18, "tray"));
      scene.add(label(55, top + 50, size, "count", Math.min(40, 150 / String(size).length)));
      for (const n of range(shown)) {
        const [x, y] = [160 + 100 * (n % across), top + 50 + 100 * Math.floor(n / across)];
        const more = n === 0 && shown < size;
        scene.add(more ? label(x, y, "…", "count", 40) : disc(x, y, 38, "token"));
        if (!more) scene.spot(`heap ${heap + 1} take ${shown - n}`, disc(x, y, 44), x, y);
      }
      top += height + 14;
    });
    scene.frame(-4, -4, width + 8, top - 6);
  },
  clicks({ move }) {
    const [, heap = 1, count] = /^(?:(\d+):)?(\d+)/.exec(move) ?? [];
    return [[`heap ${heap} take ${count}`]];
  },
  /** Whether the moves take from heaps, as `3` or `2:3` says. */
  fits: ({ position, moves }) =>
    /^\d{1,15}(,\d{1,15}){0,11}$/.test(position) &&
    moves.length > 0 &&
    moves.every((move) => {
      const [, heap = 1, count] = /^(?:(\d+):)?(\d+)$/.exec(move.move) ?? [];
      const left = numbers(position).map((size, n) => (n === heap - 1 ? size - count : size));
      return left.join() === move.position;
    }),
};

export const chips = {
  draw(scene, { view }) {
    const all = view.position === "none" ? [] : view.position.split(",");
    const across = Math.min(Math.max(all.length, 4), MOST_CHIPS);
    const rows = Math.max(1, Math.ceil(all.length / across));
    const indent = rows === 1 ? 55 * (across - all.length) : 0;
    scene.frame(0, 0, 110 * across + 20, 130 * rows + 30);
    scene.add(box(0, 0, 110 * across + 20, 130 * rows + 30, 20, "tray"));
    all.forEach((value, n) => {
      const [x, y] = [65 + indent + 110 * (n % across), 72 + 130 * Math.floor(n / across)];
      scene.add(svg("g", {}, disc(x, y, 48, "token"), disc(x, y, 41, "milling")));
      scene.add(label(x, y, value, "letter", Math.min(32, 110 / value.length)));
      if (n === 0 || n === all.length - 1) scene.spot(n ? "right" : "left", disc(x, y, 52), x, y + 54);
    });
  },
  clicks: ({ move }, position) => [[position.includes(",") ? move : "left"]],
};

/** Whoever moved first keeps the near side. Sowing runs anticlockwise. */
export const pits = {
  draw(scene, { view, side }, names) {
    const [board, score = "0-0"] = view.position.split(" ");
    const [rows, stores] = [board.split("/").map(numbers), numbers(score)];
    const count = rows[0].length;
    const width = 100 * count + 240;
    scene.frame(0, -36, width, 342);
    scene.add(box(0, 0, width, 270, 46, "wood"));
    rows.forEach((row, whose) => {
      const near = whose === side;
      const storeAt = near ? width - 62 : 62;
      scene.add(box(storeAt - 44, 28, 88, 214, 44, "pit"));
      scene.add(label(storeAt, 135, stores[whose], "seeds", 44));
      scene.add(label(storeAt, near ? 290 : -18, names[near ? 0 : 1], "axis", 20));
      row.forEach((seeds, n) => {
        const [x, y] = [170 + 100 * (near ? n : count - 1 - n), near ? 190 : 80];
        scene.add(disc(x, y, 44, "pit"));
        for (const seed of range(Math.min(seeds, 14))) {
          const turn = (2 * Math.PI * seed) / Math.min(seeds, 14);
          scene.add(disc(x + 31 * Math.sin(turn), y - 31 * Math.cos(turn), 6, "seed"));
        }
        scene.add(label(x, y, seeds, "seeds", 30));
        scene.add(label(x, near ? 290 : -18, n + 1, "axis", 20));
        if (whose === 0) scene.spot(`pit ${n + 1}`, disc(x, y, 47), x, near ? y + 58 : y - 58);
      });
    });
  },
  clicks: ({ move }) => [[`pit ${move}`]],
};

export const edges = {
  draw(scene, { view, side }, names) {
    const [board, score = "0-0"] = view.position.split(" ");
    const rows = board.split("/");
    const [width, height, step] = [rows[0].length, (rows.length - 1) / 2, 170];
    const name = (x, y) => String.fromCharCode(97 + x) + (height + 1 - y);
    scene.frame(-76, -40, step * width + 152, step * height + 140);
    rows.forEach((row, line) =>
      [...row].forEach((drawn, x) => {
        const [y, upright] = [line >> 1, line % 2];
        const [left, top] = [step * x, step * y];
        const walls = [drawn, row[x + 1], rows[line - 1]?.[x], rows[line + 1]?.[x]];
        if (upright && walls.every((wall) => wall === "1")) {
          scene.add(box(left + 14, top + 14, step - 28, step - 28, 10, "token"));
        }
        const d = `M${left} ${top}${upright ? "v" : "h"}${step}`;
        scene.add(svg("path", { d, class: drawn === "1" ? "edge drawn" : "edge" }));
        const key = upright ? `${name(x, y + 1)}-${name(x, y)}` : `${name(x, y)}-${name(x + 1, y)}`;
        const area = upright
          ? box(left - 22, top + 24, 44, step - 48, 20, "bare")
          : box(left + 24, top - 22, step - 48, 44, 20, "bare");
        scene.spot(key, area, left + (upright ? 0 : step / 2), top + (upright ? step / 2 : 0));
      }),
    );
    for (const y of range(height + 1)) {
      scene.add(label(-56, step * y, height + 1 - y, "axis", 20));
      for (const x of range(width + 1)) scene.add(disc(step * x, step * y, 11, "dot"));
    }
    for (const x of range(width + 1)) {
      scene.add(label(step * x, step * height + 40, name(x, 0)[0], "axis", 20));
    }
    const won = names.map((player, n) => `${player}: ${numbers(score)[n ^ side]}`);
    scene.add(label((step * width) / 2, step * height + 80, won.join(" · "), "axis", 20));
  },
  clicks: ({ move }) => [[move]],
};

export const pegs = (count) => ({
  draw(scene, { view }) {
    const discs = [...view.position].map(Number);
    const floor = 30 * Math.max(discs.length, 5) + 90;
    scene.frame(0, 0, 220 * count, floor + 54);
    scene.add(box(0, floor, 220 * count, 16, 8, "wood"));
    for (const peg of range(count)) {
      const x = 220 * peg + 110;
      scene.add(box(x - 6, 62, 12, floor - 56, 6, "wood"));
      scene.add(label(x, floor + 38, peg + 1, "axis", 24));
      const stack = range(discs.length).filter((size) => discs[size] === peg + 1);
      stack.reverse().forEach((size, level) => {
        const half = 28 + (70 * (size + 1)) / discs.length;
        scene.add(box(x - half, floor - 30 * level - 29, 2 * half, 27, 13, `ring n${size % 2}`));
      });
      scene.spot(`peg ${peg + 1}`, box(x - 106, 4, 212, floor - 4, 16, "tall"), x, 32);
    }
  },
  clicks: ({ move }) => [move.split("-").map((peg) => `peg ${peg}`)],
});
