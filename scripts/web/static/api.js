// Asks the server, again and again if it is away. A refusal is thrown with its cause.

import { state, update } from "./state.js";

const [PATIENCE_MS, RETRY_MS] = [1000, 700];
const delays = new Map();

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function ask(database, route, parameters = {}, options = {}) {
  const path = database === null ? route : `${encodeURIComponent(database)}/${route}`;
  const request = {};
  // Counting may take long with nothing amiss.
  const timer =
    route !== "stats" &&
    setTimeout(() => note(request, delays.get(request) ?? "slow"), PATIENCE_MS);
  try {
    for (;;) {
      const reply = await fetch(`api/${path}?${new URLSearchParams(parameters)}`, options)
        .then(async (response) => [response, await response.text()])
        .catch(() => options.signal?.throwIfAborted());
      if (reply && !isUnavailable(reply[0])) return answerOf(...reply);
      note(request, "down");
      await pause(RETRY_MS);
    }
  } finally {
    clearTimeout(timer);
    note(request, null);
  }
}

const isJson = (response) => response.headers.get("content-type")?.includes("json");

/** A server that is being stopped, or a proxy before it, fails with no cause. */
const isUnavailable = (response) => response.status > 500 && !isJson(response);

function answerOf(response, body) {
  if (!isJson(response)) throw new Error(`The server refused the request (${response.status}).`);
  const answer = JSON.parse(body);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function note(request, kind) {
  if (kind) delays.set(request, kind);
  else delays.delete(request);
  const delay = [...delays.values()].sort()[0] ?? null;
  if (delay !== state.delay) update({ delay });
}
