// Asks the server. A refusal is thrown with its cause.

// Margins stay as their own digits, which a double might round.
const keepDigits = (key, value, context) =>
  key === "margin" || key === "points" ? (context?.source ?? String(value)) : value;

export async function ask(database, route, parameters = {}) {
  const path = database === null ? route : `${encodeURIComponent(database)}/${route}`;
  let response;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams(parameters)}`);
  } catch {
    throw new Error("The server does not answer. Is `strongsolve serve` still running?");
  }
  const body = await response.text();
  if (!response.headers.get("content-type")?.includes("json")) {
    throw new Error(`The server refused the request (${response.status}).`);
  }
  const answer = JSON.parse(body, keepDigits);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
