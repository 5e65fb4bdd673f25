// Talking to the server. A failure is an Error whose message is for the marker.

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => null);
  // A server that was started again has another secret.
  if (!response || response.status === 403) {
    throw new Error("The server does not answer. If `grader mark` was started again, open its new link.");
  }
  return response;
}

export async function post(address, fields) {
  const response = await ask(address, { method: "POST", body: new URLSearchParams(fields) });
  const reply = await response.json().catch(() => ({ error: `The server said ${response.status}.` }));
  if (reply.error) throw Object.assign(new Error(reply.error), { seen: reply.seen });
  return reply;
}

export async function get(address) {
  const response = await ask(address);
  const content = document.createElement("div");
  content.innerHTML = await response.text();
  if (response.ok) return content;
  throw new Error(content.querySelector("#error")?.textContent ?? `The server said ${response.status}.`);
}
