// The front page: a picture of each database.

import { ask } from "./api.js";
import { diagram, picture } from "./board.js";
import { html, pill, shapes, show } from "./dom.js";
import { loading, state } from "./state.js";

/** Its game, and its file's name if another file has that game too. */
export function titleOf({ name, game }) {
  const isShared = state.databases.filter((other) => other.game === game).length > 1;
  const spec = game.replace(/^.*[\\/](?=[^\\/]*\.py(:|$))/, "");
  return isShared ? `${spec} (${name})` : spec;
}

export function showShelf() {
  const { databases } = state;
  const card = (database, n) =>
    html(
      "a",
      { class: "card", href: `#${new URLSearchParams({ db: database.name })}` },
      heading(...titleOf(database).split(/:(.*)/)),
      html("div", { id: `cover-${n}` }),
    );
  show("shelf", [databases], () => databases.map(card));
  for (const [n, database] of databases.entries()) {
    const { answer, error } = loading(`cover ${database.name}`, () => ask(database.name, "cover"));
    show(`cover-${n}`, [answer, error], () => [
      html("div", { class: "cover" }, answer ? cover(answer) : (error ?? "…")),
      answer?.outlook &&
        html(
          "p",
          {},
          answer.mover ? `${answer.mover} begins ` : "At the start ",
          pill(answer.outlook),
        ),
    ]);
    // One at a time, which leaves the server free for a game that is opened meanwhile.
    if (!answer && !error) break;
  }
}

const cover = ({ drawing, claims, diagram: text }) =>
  drawing ? picture(drawing, false, shapes(claims)) : diagram(text);

const heading = (name, parameters = "") =>
  html("h2", {}, name, html("small", {}, parameters.replaceAll(",", ",\u200b")));
