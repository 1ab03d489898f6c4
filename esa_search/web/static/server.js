// Calls to the API.

import { showProblem } from "./dom.js";

const TYPING_PAUSE_MS = 90;

export const get = (path, values, signal) => call(`${path}?${new URLSearchParams(values)}`, { signal });

export function post(path, values, signal) {
  const body = JSON.stringify(values, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  return call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
}

async function call(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is esa serve still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server failed with status ${response.status}. Its terminal says why.`);
}

/** Runs `work(signal)` now or after a pause in typing. A new run cancels the last, so no old answer is shown. */
export function latest(results, work) {
  let controller, timer;
  function cancel() {
    clearTimeout(timer);
    controller?.abort();
  }
  async function now() {
    cancel();
    const { signal } = (controller = new AbortController());
    results.setAttribute("aria-busy", "true");
    try {
      await work(signal);
      if (!signal.aborted) showProblem("");
    } catch (error) {
      if (signal.aborted) return;
      results.replaceChildren();
      showProblem(error.message);
    }
    if (!signal.aborted) results.removeAttribute("aria-busy");
  }
  function soon() {
    cancel();
    results.setAttribute("aria-busy", "true");
    timer = setTimeout(now, TYPING_PAUSE_MS);
  }
  return { now, soon, cancel };
}
