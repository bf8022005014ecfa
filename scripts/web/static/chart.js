// The value through the game so far, for whoever moved first, with the faults marked.

import { label, svg } from "./dom.js";
import { worthText } from "./worth.js";

const [WIDTH, HEIGHT, LEFT, PAD] = [480, 150, 46, 14];

export function drawChart(game, goTo) {
  const outlooks = game.steps.map((step) => game.outlook(step));
  const sizes = outlooks.map(({ margin, remoteness }) => Math.abs(margin ?? remoteness ?? 0));
  const most = sizes.reduce((a, b) => Math.max(a, b), 0) || 1;
  const x = (n) => LEFT + PAD + (n * (WIDTH - LEFT - 2 * PAD)) / Math.max(outlooks.length - 1, 8);
  // A greater margin, or a nearer end, lies further from the middle.
  const y = (n) => {
    const { value, margin } = outlooks[n];
    const reach = margin === undefined ? 1 - (0.7 * sizes[n]) / most : sizes[n] / most;
    return HEIGHT / 2 - ({ win: 1, lose: -1 }[value] ?? 0) * reach * (HEIGHT / 2 - PAD);
  };
  const band = (kind, top) =>
    svg("rect", { class: `band ${kind}`, x: LEFT, y: top, width: WIDTH - LEFT, height: HEIGHT / 2 });
  const segments = outlooks.slice(1).map((_, n) => {
    const d = `M${x(n)} ${y(n)}L${x(n + 1)} ${y(n + 1)}`;
    return svg("path", { d, class: `trace ${game.fault(n + 1) ?? ""}` });
  });
  const points = outlooks.map((outlook, n) => {
    const blunder = game.fault(n) === "blunder";
    const move = `${game.steps[n].move?.move ?? "start"}${blunder ? " threw the value away" : ""}`;
    return svg(
      "g",
      { class: `point ${outlook.value}`, onclick: () => goTo(n) },
      svg("title", {}, `${move}: ${worthText(outlook)}`),
      svg("circle", { cx: x(n), cy: y(n), r: 12, class: "reach" }),
      svg("circle", { cx: x(n), cy: y(n), r: blunder ? 6 : outlooks.length > 50 ? 2 : 4 }),
      blunder && label(x(n), y(n) + (y(n) < HEIGHT / 3 ? 17 : -16), "??", "thrown", 13),
    );
  });
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The value after each move" },
    band("win", 0),
    band("lose", HEIGHT / 2),
    ["win", "level", "lose"].map((word, n) => label(22, 20 + n * (HEIGHT / 2 - 20), word, "axis", 12)),
    svg("path", { class: "cursor", d: `M${x(game.at)} 0V${HEIGHT}` }),
    segments,
    points,
  );
}
