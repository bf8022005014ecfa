// Builds elements. Text always goes in as text. Only the server's own drawings go in as markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => [children].flat(3).filter(Boolean);

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const shapes = (markup, attributes = {}) =>
  Object.assign(svg("g", attributes), { innerHTML: markup });

/** A piece, which the server draws about the origin. */
export const icon = (markup) =>
  markup &&
  svg("svg", { class: "icon", viewBox: "-50 -50 100 100", "aria-hidden": true }, shapes(markup));

export const pill = ({ value, words }) => html("span", { class: `pill ${value}` }, words);

export const byId = (id) => document.getElementById(id);

const drawnFrom = new Map();

/** Whether any of the parts of the state that something is drawn from is new. */
export function differs(key, parts) {
  const before = drawnFrom.get(key);
  drawnFrom.set(key, parts);
  return parts.length !== before?.length || parts.some((part, n) => part !== before[n]);
}

/** Fill an element, if its parts of the state are new. That spares its focus and its scrolling. */
export function show(id, parts, build) {
  if (!differs(id, parts)) return false;
  const [node, focused] = [byId(id), document.activeElement];
  const hadFocus = node.contains(focused) && focused.matches(":focus-visible");
  node.replaceChildren(...present(build()));
  if (hadFocus) {
    const wanted = ["[aria-current=true], [aria-pressed=true]", ".next, button, select"];
    wanted
      .map((kind) => node.querySelector(kind))
      .find(Boolean)
      ?.focus({ preventScroll: true });
  }
  return true;
}
