// The page of rules and statistics.

import { ask } from "./api.js";
import { html } from "./dom.js";

const VALUES = ["win", "tie", "draw", "lose"];
const MOST_ROWS = 400;

const grouped = (number) => (number ?? 0).toLocaleString("en");
const card = (title, ...parts) => html("section", { class: "card" }, html("h2", {}, title), ...parts);

export function drawAbout(database, about) {
  const counts = html("div", { id: "counts" });
  const scopes = about.start ? ["all", "reachable"] : ["all"];
  const titles = { all: "All in the file", reachable: "Reachable from the start, by ply" };
  const buttons = scopes.map((scope) => html("button", { onclick: () => show(scope) }, titles[scope]));
  async function show(scope) {
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", scopes[n] === scope));
    const place = html("div", {}, "Counting…");
    counts.replaceChildren(place);
    try {
      place.replaceChildren(...drawCounts(await ask(database, "stats", { scope })));
    } catch (error) {
      place.replaceChildren(error.message);
    }
  }
  show("all");
  const facts = {
    Game: about.game,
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
  const rules = (about.rules || "This game does not describe its rules.").split(/\n\s*\n/);
  return [
    card("Rules", rules.map(paragraph), html("dl", {}, listed)),
    card("Statistics", html("div", { class: "buttons" }, buttons), counts),
  ];
}

function paragraph(text) {
  if (/^ {2}/.test(text)) return html("pre", {}, text);
  return html("p", {}, text.split("`").map((part, n) => (n % 2 ? html("code", {}, part) : part)));
}

function drawCounts({ positions, values, remoteness, plies }) {
  const held = VALUES.filter((value) => values[value]);
  const share = (value) => `${((100 * values[value]) / positions).toFixed(1)}%`;
  const pill = (value) =>
    html("span", { class: `pill ${value}` }, `${value} ${grouped(values[value])} (${share(value)})`);
  const distances = [...new Set(Object.values(remoteness).flatMap(Object.keys))];
  const byRemoteness = distances
    .sort((a, b) => a - b)
    .map((far) => [far, Object.fromEntries(held.map((value) => [value, remoteness[value]?.[far]]))]);
  return [
    html("p", {}, `${grouped(positions)} positions, each valued for the side to move.`),
    bar(values, positions),
    html("p", { class: "words" }, held.map(pill)),
    ...table("Ply", plies.map((row) => [row.ply, row]), held),
    ...table("Remoteness", byRemoteness, held.filter((value) => value !== "draw")),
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
  const head = html("tr", {}, [heading, ...values, ""].map((word) => html("th", {}, word)));
  const cut = `The first ${MOST_ROWS} of ${grouped(rows.length)} rows; \`strongsolve stats\` has all.`;
  return [
    html("div", { class: "scroll" }, html("table", {}, head, shown.map(line))),
    ...(rows.length > MOST_ROWS ? [paragraph(cut)] : []),
  ];
}
