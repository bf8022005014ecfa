// The game so far: its moves, its mistakes, and a chart of the value for one side.

import { goTo, openRecorded } from "./actions.js";
import { byId, html, show, svg } from "./dom.js";
import { isPuzzle, nameOf, numbering } from "./game.js";
import { numbered } from "./panels.js";
import { state, update } from "./state.js";

const [WIDTH, HEIGHT, LEFT, PAD] = [480, 150, 46, 14];
const MARKS = { blunder: "??", slip: "?!" };
const TURNED = { win: "lose", lose: "win" };

export function showRecord() {
  const { game, hints, record } = state;
  const { steps, at } = game;
  // Once the game is over, its chart gives nothing away.
  const isOpen = hints || Boolean(steps.at(-1).turn.result);
  const viewer = viewerOf(game);
  show("chart-note", [steps[0], isOpen, viewer], () =>
    isOpen ? viewerChoice(game, viewer) : "charted when it ends",
  );
  show("chart", [game, isOpen, viewer], () => isOpen && chart(game, viewer));
  const numbers = [
    "",
    ...numbering(
      game,
      steps.slice(0, -1).map(({ turn }) => turn.side),
    ),
  ];
  const button = ({ move }, n) => {
    const fault = (isOpen && move?.fault) || "";
    const attributes = { class: fault, "aria-current": n === at, onclick: () => goTo(n) };
    return numbered(
      numbers[n],
      html("button", attributes, move ? move.label + (MARKS[fault] ?? "") : "start"),
    );
  };
  if (show("history", [game, isOpen], () => steps.map(button))) {
    const [list, current] = [byId("history"), byId("history").querySelector("[aria-current=true]")];
    list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  }
  show("mistakes", [steps, isOpen], () => isOpen && steps.map((_, n) => mistake(game, n)));
  show("games", [record], () => record?.count > 1 && gameChoice(record));
}

/** The side that was chosen, or the one that plays the computer, or the one that lost. */
function viewerOf(game) {
  const { viewer, computer } = state;
  const { result, outlook, side } = game.steps.at(-1).turn;
  if (isPuzzle(game)) return 0;
  const loser = result ? { lose: side, win: 1 - side }[outlook.value] : undefined;
  return viewer ?? (computer === null ? (loser ?? game.steps[0].turn.side) : 1 - computer);
}

function viewerChoice(game, viewer) {
  if (isPuzzle(game)) return "";
  const option = (side) =>
    html("option", { value: side, selected: side === viewer ? "" : undefined }, nameOf(game, side));
  const onchange = ({ target }) => update({ viewer: Number(target.value) });
  return html(
    "label",
    {},
    "value for ",
    html("select", { id: "viewer", onchange }, [0, 1].map(option)),
  );
}

function gameChoice({ games, count, index }) {
  const option = ({ title }, n) =>
    html("option", { selected: n === index ? "" : undefined }, `${n + 1}. ${title}`);
  const onchange = ({ target }) => openRecorded(target.selectedIndex);
  const some = games.length < count ? `The first ${games.length} of ${count}` : count;
  return html("label", {}, `${some} games: `, html("select", { onchange }, games.map(option)));
}

function mistake(game, n) {
  const { move } = game.steps[n];
  if (move?.fault !== "blunder") return null;
  const {
    side,
    moves: [best],
  } = game.steps[n - 1].turn;
  const who = isPuzzle(game) ? "" : ` by ${nameOf(game, side)}`;
  const played = html(
    "button",
    { title: "Go to before it", onclick: () => goTo(n - 1) },
    `${move.label}??`,
  );
  return html(
    "li",
    {},
    played,
    `${who}: ${move.outlook.words}. Better was `,
    html("b", {}, best.label),
    `: ${best.outlook.words}.`,
  );
}

const label = (x, y, words, kind) => svg("text", { x, y, class: kind }, words);

function chart(game, viewer) {
  const { steps } = game;
  const values = steps.map(({ turn: { outlook, side } }) =>
    side === viewer ? outlook.value : (TURNED[outlook.value] ?? outlook.value),
  );
  const sizes = steps.map(({ turn }) => turn.outlook.size ?? 0);
  const most = sizes.reduce((a, b) => Math.max(a, b)) || 1;
  const x = (n) => LEFT + PAD + (n * (WIDTH - LEFT - 2 * PAD)) / Math.max(steps.length - 1, 8);
  // A greater margin, or a nearer end, lies further from the middle.
  const y = (n) => {
    const reach = game.about.kind === "scoring" ? sizes[n] / most : 1 - (0.7 * sizes[n]) / most;
    return HEIGHT / 2 - ({ win: 1, lose: -1 }[values[n]] ?? 0) * reach * (HEIGHT / 2 - PAD);
  };
  const band = (kind, top) =>
    svg("rect", {
      class: `band ${kind}`,
      x: LEFT,
      y: top,
      width: WIDTH - LEFT,
      height: HEIGHT / 2,
    });
  const trace = ({ move }, n) =>
    move &&
    svg("path", {
      d: `M${x(n - 1)} ${y(n - 1)}L${x(n)} ${y(n)}`,
      class: `trace ${move.fault ?? ""}`,
    });
  const point = ({ move }, n) => {
    const isBlunder = move?.fault === "blunder";
    const mover = move && nameOf(game, steps[n - 1].turn.side);
    return svg(
      "g",
      { class: `point ${isBlunder ? "lose" : values[n]}`, onclick: () => goTo(n) },
      svg("title", {}, move ? `${mover}: ${move.label}, ${move.outlook.words}` : "start"),
      svg("circle", { cx: x(n), cy: y(n), r: 12, class: "reach" }),
      svg("circle", { cx: x(n), cy: y(n), r: isBlunder ? 6 : steps.length > 50 ? 2 : 4 }),
      isBlunder && label(x(n), y(n) + (y(n) < HEIGHT / 3 ? 17 : -16), "??", "thrown"),
    );
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The value after each move" },
    band("win", 0),
    band("lose", HEIGHT / 2),
    (isPuzzle(game) ? ["near", "", "stuck"] : ["win", "level", "lose"]).map((word, n) =>
      label(22, 20 + n * (HEIGHT / 2 - 20), word, "axis"),
    ),
    svg("path", { class: "cursor", d: `M${x(game.at)} 0V${HEIGHT}` }),
    steps.map(trace),
    steps.map(point),
  );
}
