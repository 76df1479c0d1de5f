// Calling a private route through Gradio's queue, by the two requests that docs/api.md shows.

import { address, site } from "./site.js";

const HUB = "https://huggingface.co";
// Gradio sends a heartbeat every 15 seconds.
const LONGEST_SILENCE = 50_000;
// Until the page is closed, so that the server can share its time among those at one address.
const SESSION = { "X-Pgn-Session": Math.random().toString(36).slice(2) };

/** The server has answered, and the same request would get the same answer. */
export class Refusal extends Error {}

/** The server has answered that it could not, this time. */
export class Setback extends Error {}

/**
 * Each reply of a route in demo/site.py. Closing the stream takes a request out of the queue.
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} signal
 */
export async function* call(route, request, signal) {
  const url = address(`gradio_api/call/page_${route}`);
  const joined = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...SESSION, ...(await zeroGpuHeaders()) },
    body: JSON.stringify({ data: [JSON.stringify(request)] }),
    signal: AbortSignal.timeout(LONGEST_SILENCE),
  });
  const { event_id: id } = await accepted(joined).json();
  const stream = accepted(await fetch(`${url}/${id}`)).body;
  for await (const [event, data] of events(stream, signal)) {
    if (event === "error") throw new Setback("The server could not finish this request.");
    if (event === "heartbeat") continue;
    const { reply, error } = JSON.parse(data[0]);
    if (error) throw new Refusal(error);
    yield reply;
    if (event === "complete") return;
  }
  throw new Error("The stream ended early.");
}

/** @returns {Promise<string>} The path by which the server knows the file. */
export async function upload(file, signal) {
  if (file.size > site.limits.fileBytes) {
    throw new Refusal(`A file may be ${site.limits.fileBytes / 2 ** 20} MB at most.`);
  }
  const body = new FormData();
  body.append("files", file);
  const response = await fetch(address("gradio_api/upload"), { method: "POST", body, signal });
  return (await accepted(response).json())[0];
}

function accepted(response) {
  if (response.ok) return response;
  if (response.status === 413) throw new Refusal("That is more than the server takes at once.");
  if (response.status === 503) throw new Setback("The server is busy, or is starting.");
  throw new Setback(`The server answered with error ${response.status}.`);
}

/** Server-sent events. An EventSource would reconnect, and could not tell why it had failed. */
async function* events(stream, signal) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  const close = () => reader.cancel().catch(() => {});
  signal.addEventListener("abort", close);
  let text = "";
  try {
    while (!signal.aborted) {
      const silence = setTimeout(close, LONGEST_SILENCE);
      const { value, done } = await reader.read().finally(() => clearTimeout(silence));
      if (done) return;
      const blocks = (text + value).split("\n\n");
      text = blocks.pop();
      for (const block of blocks) {
        const [, event, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
        yield [event, JSON.parse(data)];
      }
    }
  } finally {
    close();
  }
}

// On a Space, the Hub's frame around this page has the headers that say whose GPU allowance to
// use. These are the messages with which Gradio's own client asks for them.
const OFFER = "supports-zerogpu-headers";
let hasZeroGpuHeaders = false;
if (window.parent !== window && location.hostname.endsWith(".hf.space")) {
  addEventListener("message", ({ data, origin, source }) => {
    hasZeroGpuHeaders ||= data === OFFER && origin === HUB && source === window.parent;
  });
  window.parent.postMessage(OFFER, HUB);
}

function zeroGpuHeaders() {
  if (!hasZeroGpuHeaders) return {};
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    window.parent.postMessage("zerogpu-headers", HUB, [port2]);
  });
}
