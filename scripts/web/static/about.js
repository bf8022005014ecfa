// The page of rules and statistics.

import { ask } from "./api.js";
import { html, show } from "./dom.js";
import { loading, state, update } from "./state.js";

const VALUES = ["win", "tie", "draw", "lose"];
const SCOPES = { all: "All in the file", reachable: "Reachable from the start, by ply" };
const MOST_ROWS = 400;

const grouped = (number) => (number ?? 0).toLocaleString("en");
const card = (title, ...parts) =>
  html("section", { class: "card" }, html("h2", {}, title), ...parts);

export function showAbout() {
  const { database, about } = state.game;
  const scope = about.start ? state.scope : "all";
  const counts = loading(`stats ${scope} ${database}`, () => ask(database, "stats", { scope }));
  const button = (name) =>
    html(
      "button",
      { "aria-pressed": name === scope, onclick: () => update({ scope: name }) },
      SCOPES[name],
    );
  const notes = [
    about.left_out &&
      `These values leave out ${about.left_out}: each is of the play that is still to come.`,
    about.ties_are_draws &&
      "Players call both a draw: a tie can be brought to an end, and a draw cannot.",
  ];
  show("about", [about, counts], () => [
    rulesCard(about),
    card(
      "Statistics",
      html("div", { class: "buttons" }, (about.start ? ["all", "reachable"] : ["all"]).map(button)),
      notes.map((note) => note && html("p", {}, note)),
      html(
        "div",
        { id: "counts" },
        counts.answer ? drawCounts(counts.answer, about) : (counts.error ?? "Counting…"),
      ),
    ),
  ]);
}

function rulesCard(about) {
  const facts = {
    Game: about.game,
    ...about.parameters,
    Start: about.start || "none",
    File: `${about.file}, ${grouped(about.bytes)} bytes`,
    Solved: `${about.created}, in ${about.seconds.toFixed(1)} s`,
    Hardware: about.hardware,
    Digest: about.digest,
  };
  const listed = Object.entries(facts).flatMap(([name, fact]) => [
    html("dt", {}, name),
    html("dd", {}, fact),
  ]);
  const rules = (about.filled_rules || "This game does not describe its rules.").split(/\n\s*\n/);
  return card("Rules", rules.map(paragraph), html("dl", {}, listed));
}

function paragraph(text) {
  if (/^ {2}/.test(text)) return html("pre", {}, text);
  return html(
    "p",
    {},
    text.split("`").map((part, n) => (n % 2 ? html("code", {}, part) : part)),
  );
}

function drawCounts({ positions, values, remoteness, plies }, { kind }) {
  const held = VALUES.filter((value) => values[value]);
  const share = (value) => `${((100 * values[value]) / positions).toFixed(1)}%`;
  const pill = (value) =>
    html(
      "span",
      { class: `pill ${value}` },
      `${value} ${grouped(values[value])} (${share(value)})`,
    );
  const distances = [...new Set(Object.values(remoteness).flatMap(Object.keys))];
  const byRemoteness = distances
    .sort((a, b) => a - b)
    .map((far) => [
      far,
      Object.fromEntries(held.map((value) => [value, remoteness[value]?.[far]])),
    ]);
  return [
    html("p", {}, `${grouped(positions)} positions, each valued for the side to move.`),
    bar(values, positions),
    html("p", { class: "words" }, held.map(pill)),
    ...table(
      kind === "puzzle" ? "Move" : "Ply",
      plies.map((row) => [row.ply, row]),
      held,
    ),
    ...table(
      "Remoteness",
      byRemoteness,
      held.filter((value) => value !== "draw"),
    ),
  ];
}

function bar(counts, whole) {
  const parts = VALUES.map((value) => {
    const part = html("span", { class: value });
    part.style.width = `${(100 * (counts[value] ?? 0)) / whole}%`;
    return part;
  });
  return html("div", { class: "bar" }, parts);
}

function table(heading, rows, values) {
  if (!rows.length) return [];
  const total = ([, counts]) => values.reduce((sum, value) => sum + (counts[value] ?? 0), 0);
  const shown = rows.slice(0, MOST_ROWS);
  const most = Math.max(...shown.map(total));
  const line = ([name, counts]) =>
    html(
      "tr",
      {},
      html("th", {}, String(name)),
      values.map((value) => html("td", {}, counts[value] ? grouped(counts[value]) : "")),
      html("td", { class: "wide" }, bar(counts, most)),
    );
  const head = html(
    "tr",
    {},
    [heading, ...values, ""].map((word) => html("th", {}, word)),
  );
  const cut = `The first ${MOST_ROWS} of ${grouped(rows.length)} rows; \`strongsolve stats\` has all.`;
  return [
    html("div", { class: "scroll" }, html("table", {}, head, shown.map(line))),
    ...(rows.length > MOST_ROWS ? [paragraph(cut)] : []),
  ];
}
