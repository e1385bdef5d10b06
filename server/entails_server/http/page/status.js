// The state of the knowledge base: its counts, the notices that depend on them, and outdated results.

import { getJson } from "./api.js";
import { createButton, fillRegion, formatCount, getElement, h, setProperties } from "./dom.js";

const POLL_INTERVAL_MS = 10_000;

/** For each region that shows a result from stored sources: the result's revision, and how to rerun it. */
const trackedResults = new Map();

/** Fetches the status, updates the page, and returns the status with its `revision`. */
export async function refreshStatus() {
  const status = await getJson("status");
  const { sources, documents, sentences, facts, incomplete_sources: incompleteCount } = status.stats;
  // The counts detect writes by other processes, which the server does not count.
  const revision = [status.write_count, sources, documents, sentences, facts, incompleteCount].join();
  getElement("stats").textContent = `${formatCount(sentences, "sentence")} from ${formatCount(sources, "source")}`;
  getElement("empty-notice").hidden = sources > 0;
  getElement("formats").textContent = Object.keys(status.formats).join(" ");
  const formatSelect = getElement("load-format");
  if (formatSelect.length === 1) for (const name of new Set(Object.values(status.formats))) formatSelect.add(new Option(name));
  for (const [region, result] of trackedResults) if (result.revision !== revision) markOutdated(region, result.rerun);
  return { ...status, revision };
}

function markOutdated(region, rerun) {
  trackedResults.delete(region);
  region.firstElementChild.classList.add("outdated");
  const message = h("span", h("b", "Outdated."), " The sources have changed since this result.");
  region.prepend(setProperties(h("p.notice", message, createButton("Run again", rerun)), { role: "status" }));
}

/** Like `fillRegion`. If `usesStored`, it warns of incomplete sources and later marks the result as outdated. */
export function showResult(region, usesStored, task) {
  trackedResults.delete(region);
  return fillRegion(region, async (signal) => {
    if (!usesStored) return task(signal);
    // Read before the task, so that a write during the task makes its result outdated.
    const { revision, stats } = await refreshStatus();
    const content = h("div", stats.incomplete_sources > 0 && renderIncompleteNotice(stats), await task(signal));
    if (!signal.aborted) trackedResults.set(region, { revision, rerun: () => showResult(region, usesStored, task) });
    return content;
  });
}

function renderIncompleteNotice({ incomplete_sources: count }) {
  const subject = `${formatCount(count, "source")} ${count === 1 ? "is" : "are"}`;
  return h("p.notice", `${subject} not fully loaded, so this result may change. The Sources view shows which.`);
}

function pollStatus() {
  if (document.hidden || trackedResults.size === 0 || !getElement("sign-in").hidden) return;
  refreshStatus().catch(() => {}); // The next action of the user reports a server that is down.
}

setInterval(pollStatus, POLL_INTERVAL_MS);
addEventListener("focus", pollStatus);
