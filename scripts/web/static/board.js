// Shows the server's drawing, and turns clicks and drags on its spots into moves.
//
// Each move has `ways`: the runs of spots that make it.

import { play } from "./actions.js";
import { byId, html, icon, pill, shapes, show, svg } from "./dom.js";
import { canFlip, stepOf, turnOf } from "./game.js";
import { state, update } from "./state.js";

const MOST_CHOICES = 24;
const MOST_ZOOM = 1.4;
const DRAG_PIXELS = 6;

const begins = (way, start) => start.every((name, n) => way[n] === name);
const through = (start) =>
  turnOf(state.game).moves.filter(({ ways }) => ways.some((way) => begins(way, start)));
const madeBy = (run) =>
  through(run).filter(({ ways }) => ways.some((way) => begins(run, way) && begins(way, run)));
const goesOn = (run) =>
  through(run).some(({ ways }) => ways.some((way) => way[run.length] && begins(way, run)));

/** The spot that a click means: any cell of a block picks the block up. */
function meant(name) {
  const { lead } = turnOf(state.game).drawing.spots.find((spot) => spot.name === name);
  return through([...state.chosen, name]).length ? name : (lead ?? name);
}

/** Gives whether a move was made. */
function choose(name) {
  const { chosen, game, task } = state;
  if (task) return false;
  const isOnward = through([...chosen, name]).length > 0;
  // A second click on the last spot settles for the move so far, or else puts the piece back.
  const isRepeat = !isOnward && name === chosen.at(-1);
  const refusal = turnOf(game).refusals.find(({ way }) => `${way}` === `${[...chosen, name]}`);
  const run = isOnward ? [...chosen, name] : isRepeat ? chosen : [name];
  const made = madeBy(run);
  const isOne =
    made.length && made.every(({ next }) => JSON.stringify(next) === JSON.stringify(made[0].next));
  if (!refusal && isOne && (isRepeat || !goesOn(run))) {
    play(made[0].move);
    return true;
  }
  const isUp = !refusal && !isRepeat && through(run).length;
  update({ chosen: isUp ? run : [], refusal: refusal?.why ?? "" });
  return false;
}

let lastClickMoved = false;

/** The second half of a double click must not make the other side's move too. */
export const once = (act) => (event) => {
  if (event.detail < 2 || !lastClickMoved) lastClickMoved = act() !== false;
};

/** A drawing, with more on top of it. */
export function picture({ frame, shapes: markup }, flipped, ...above) {
  const [left, top, width, height] = frame;
  const transform = flipped ? `rotate(180 ${left + width / 2} ${top + height / 2})` : undefined;
  const all = svg("g", { transform, class: flipped ? "flipped" : "" }, shapes(markup), above);
  const root = svg("svg", { viewBox: frame.join(" "), role: "group", "aria-label": "Board" }, all);
  root.style.maxWidth = `${MOST_ZOOM * width}px`;
  return root;
}

export const diagram = (text) => html("pre", { class: text.includes("\n") ? "" : "line" }, text);

/** A spot that the mouse or the keyboard can press. */
export function spotButton({ name, area }, attributes, press, ...above) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press(event);
  };
  const usual = {
    role: "button",
    "data-spot": name,
    "aria-label": name,
    onclick: press,
    onkeydown,
  };
  return svg("g", { ...usual, ...attributes }, shapes(area, { class: "area" }), above);
}

export function showBoard() {
  const { game, hints, chosen, flipped } = state;
  const { drawing, moves, diagram: text } = turnOf(game);
  show("board", [stepOf(game), hints, chosen.join(), flipped], () => {
    if (!drawing) return diagram(text);
    const claims = game.steps.slice(1, game.at + 1).map(({ move }) => move.claims);
    const lit = svg("g", { id: "lit" });
    const spots = drawing.spots.map((spot) => spotOf(spot, lit));
    // A column's cells must not hide it, unless they make moves of their own.
    spots.sort((a, b) => b.matches(".other") - a.matches(".other"));
    const badges = drawing.spots.map(badgeOf);
    return picture(
      drawing,
      flipped && canFlip(game),
      shapes(claims.join("")),
      lastMove(),
      lit,
      spots,
      badges,
    );
  });
  // Moves that share their spots, such as promotions, are offered at the last of them.
  const offered = chosen.length ? madeBy(chosen) : [];
  if (
    show("picker", [stepOf(game), hints, chosen.join(), flipped], () => moveButtons(offered)) &&
    offered.length
  ) {
    placePicker(chosen.at(-1));
  }
  const unplaced = moves.filter(({ ways }) => !ways.length);
  show("choices", [stepOf(game), hints], () => moveButtons(unplaced).slice(0, MOST_CHOICES));
}

function spotOf(spot, lit) {
  const { chosen, hints } = state;
  const name = meant(spot.name);
  const onward = through([...chosen, name]);
  const kind = onward.length ? "next" : chosen.includes(name) ? "chosen" : "other";
  const [best] = hints ? onward : [];
  const light = () => {
    const made = goesOn([...chosen, name]) ? [] : madeBy([...chosen, name]);
    lit.replaceChildren(
      areasOf(made.length === 1 ? made[0].touches.filter((one) => !chosen.includes(one)) : []),
    );
  };
  const isLoose = !chosen.length && goesOn([name]);
  const attributes = {
    class: `spot ${kind} ${best?.outlook.value ?? ""} ${chosen.length ? "onward" : ""} ${isLoose ? "loose" : ""}`,
    tabindex: kind === "other" || name !== spot.name ? -1 : 0,
    "aria-label": best ? `${name}: ${best.outlook.words}` : name,
    onpointerenter: light,
    onfocus: light,
    onpointerleave: () => lit.replaceChildren(),
    onpointerdown: (event) =>
      goesOn([name]) && (kind !== "next" || !chosen.length) && drag(event, name),
  };
  return spotButton(
    spot,
    attributes,
    once(() => choose(name)),
  );
}

function badgeOf({ name, x, y }) {
  // The moves come best first.
  const [best] = state.hints ? through([...state.chosen, name]) : [];
  const transform = `translate(${x} ${y})`;
  return (
    best &&
    shapes(best.badge, { class: `badge ${best.best ? "best" : ""}`, "data-for": name, transform })
  );
}

function areasOf(names, attributes, { spots } = turnOf(state.game).drawing) {
  const areas = spots.filter(({ name }) => names.includes(name)).map(({ area }) => area);
  return shapes(areas.join(""), attributes);
}

/** It is marked only on a board whose spots stay where they are. */
function lastMove() {
  const { steps, at } = state.game;
  const [before, now] = [at - 1, at].map((n) => steps[n]?.turn.drawing);
  const plan = ({ spots }) =>
    spots
      .flatMap(({ name, area }) => [name, area])
      .sort()
      .join();
  return (
    before &&
    plan(before) === plan(now) &&
    areasOf(steps[at].move.touches, { class: "last" }, before)
  );
}

function placePicker(name) {
  const spot = [...byId("board").querySelectorAll(".spot")].find(
    ({ dataset }) => dataset.spot === name,
  );
  const [picker, stage, at] = [byId("picker"), byId("stage"), spot].map((node) =>
    node.getBoundingClientRect(),
  );
  const left = Math.min(at.left + at.width / 2 - picker.width / 2, stage.right - picker.width);
  const top = at.bottom + picker.height > stage.bottom ? at.top - picker.height : at.bottom;
  Object.assign(byId("picker").style, {
    left: `${Math.max(left - stage.left, 0)}px`,
    top: `${top - stage.top}px`,
  });
  if (document.activeElement.matches(":focus-visible")) byId("picker").firstChild.focus();
}

function drag(down, name) {
  if (down.button || state.task) return;
  const [board, ended] = [byId("board"), new AbortController()];
  const listen = (type, listener) => addEventListener(type, listener, { signal: ended.signal });
  let piece;
  listen("pointermove", ({ clientX, clientY, pointerId }) => {
    if (piece === undefined) {
      if (Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_PIXELS) return;
      board.setPointerCapture(pointerId);
      update({ chosen: [name], refusal: "" });
      piece =
        [...board.querySelectorAll("[data-at]")].find(({ dataset }) => dataset.at === name) ?? null;
      piece?.parentNode.append(piece);
    }
    const scale = piece?.parentNode.getScreenCTM()?.a;
    if (scale)
      piece.setAttribute(
        "transform",
        `translate(${(clientX - down.clientX) / scale} ${(clientY - down.clientY) / scale})`,
      );
  });
  const drop = ({ type, clientX, clientY }) => {
    ended.abort();
    if (piece === undefined) return;
    piece?.removeAttribute("transform");
    const target =
      type === "pointerup" &&
      document.elementFromPoint(clientX, clientY)?.closest(".spot")?.dataset.spot;
    if (state.chosen[0] !== name || target === name) return;
    const isRefused = turnOf(state.game).refusals.some(
      ({ way }) => `${way}` === `${[name, target]}`,
    );
    if (isRefused || through([name, target]).length) choose(target);
    else update({ chosen: [] });
  };
  listen("pointerup", drop);
  listen("pointercancel", drop);
}

/** Best first; but with no hints, in an order that gives nothing away. */
export function moveButtons(moves, withFaces = true) {
  const { hints } = state;
  const byName = (a, b) => a.label.localeCompare(b.label, "en", { numeric: true });
  return (hints ? moves : moves.toSorted(byName)).map(
    ({ move, label, outlook, best, face, ...traps }) =>
      html(
        "button",
        {
          class: hints ? `move ${outlook.value} ${best ? "best" : ""}` : "move",
          title:
            hints && traps.replies
              ? `${traps.wrong_replies} of ${traps.replies} replies go wrong`
              : undefined,
          "data-move": move,
          onclick: once(() => play(move)),
        },
        withFaces && icon(face),
        html("span", { class: "name" }, label),
        hints && pill(outlook),
      ),
  );
}
