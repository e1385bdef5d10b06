// The Sources view: listing, adding, loading and removing sources.

import { getJson, postJson, translateMessage, uploadFile } from "./api.js";
import { getFileName } from "./citation.js";
import {
  createButton,
  createDisclosure,
  createPagedList,
  fillRegion,
  formatCount,
  getElement,
  h,
  handleSubmit,
  renderError,
  setProperties,
} from "./dom.js";
import { saveDraft } from "./drafts.js";
import { refreshStatus } from "./status.js";

const PAGE_SIZE = 100;
const STATUS_EXPLANATIONS = {
  incomplete: "Not fully loaded. Load the file again to finish.",
  missing: "Inactive, because its file is missing. It proves nothing until it is loaded again.",
};

let isWriting = false;

export function showSources() {
  return fillRegion(getElement("sources-result"), async (signal) => {
    await refreshStatus();
    const fetchPage = (page) => getJson("sources", page, signal);
    return createPagedList("ul.card.entries", PAGE_SIZE, fetchPage, renderSource, () => "");
  });
}

function renderSource({ name, sentences, facts, status }) {
  const removeSource = async () => {
    if (isWriting || !confirm(`Remove “${name}” and its ${formatCount(sentences, "sentence")}?`)) return;
    await runWrite(async () => {
      await postJson("remove", { source: name });
      return h("p.note", `Removed “${name}”.`);
    });
    getElement("new-text").focus(); // The button that had the focus no longer exists.
  };
  return h(
    "li.source",
    h(
      "div",
      setProperties(h("b", getFileName(name)), { title: name }),
      h("p.note", `${formatCount(sentences, "sentence")}, ${formatCount(facts, "fact")}`),
      name !== getFileName(name) && h("p.note", name),
      status in STATUS_EXPLANATIONS && h("p.note", h("mark.unknown", STATUS_EXPLANATIONS[status])),
    ),
    !getElement("add-form").hidden && setProperties(createButton("Remove", removeSource), { ariaLabel: `Remove ${name}` }),
  );
}

/** Runs `task` and shows its outcome, unless another write is running. Writes are never cancelled. */
async function runWrite(task) {
  if (isWriting) return;
  setWriting(true);
  getElement("write-result").replaceChildren(h("p.note", "Working…"));
  getElement("write-result").replaceChildren(await task().catch(renderError));
  setWriting(false);
  await showSources();
}

function setWriting(value) {
  isWriting = value;
  for (const button of getElement("add-form").querySelectorAll("button")) button.disabled = value;
}

function renderReport(name, report) {
  const { sentences, facts, duplicates, unchanged, replaced, reactivated, skipped } = report;
  const counts = [formatCount(sentences, "sentence"), formatCount(facts, "fact"), formatCount(duplicates, "duplicate")];
  const isUnchanged = unchanged.length > 0 && report.sources.length === 0;
  const { errors = [], notes = [] } = Object.groupBy(skipped, (skip) => (skip.error ? "errors" : "notes"));
  const renderNames = (label, names) => names.length > 0 && h("p.note", `${label} ${names.map((each) => `“${each}”`).join(", ")}.`);
  return h(
    "div",
    h("p.note", isUnchanged ? `“${name}” has not changed.` : `“${name}”: ${counts.join(", ")}.`),
    renderNames("Replaced the earlier content of", replaced),
    renderNames("Reactivated", reactivated),
    errors.map((skip) => setProperties(h("p.error", describeSkipped(skip)), { role: "alert" })),
    notes.length > 0 && renderSkipped(notes, report.skipped_count - errors.length),
  );
}

function renderSkipped(listed, totalCount) {
  const items = listed.map((skip) => h("li", describeSkipped(skip)));
  if (totalCount > listed.length) items.push(h("li", `and ${(totalCount - listed.length).toLocaleString("en")} more`));
  return createDisclosure(`${totalCount.toLocaleString("en")} skipped`, () => h("ul.note.skipped", items));
}

const describeSkipped = ({ line, reason, text }) => [line > 0 && `Line ${line}: `, translateMessage(reason), text && [" ", h("q", text)]];

async function addText() {
  const field = getElement("new-text");
  const [text, source] = [field.value, getElement("new-source").value.trim() || "notes"];
  const report = await postJson("add", { texts: [text], source });
  // Only the stored text is removed: the user may have typed more during the request.
  if (field.value.includes(text)) field.value = field.value.replace(text, "").trimStart();
  saveDraft(field);
  return renderReport(source, report);
}

async function loadFiles(files) {
  const [format, column] = [getElement("load-format").value, getElement("load-column").value.trim()];
  const options = { replace: getElement("load-replace").checked, ...(format && { format }), ...(column && { column }) };
  const storedNames = new Set((await getJson("sources")).map((source) => source.name));
  const reports = h("div");
  for (const file of files) {
    if (storedNames.has(file.name) && !confirm(`A source named “${file.name}” exists. Replace it with this file?`)) {
      reports.append(h("p.note", `“${file.name}” was not loaded, and the stored source is unchanged.`));
      continue;
    }
    storedNames.add(file.name);
    const renderFailure = (error) => renderError({ message: `“${file.name}”: ${error.message}` });
    reports.append(await uploadFile(file, options).then((report) => renderReport(file.name, report), renderFailure));
  }
  return reports;
}

handleSubmit(getElement("add-form"), () => runWrite(addText));
getElement("pick-files").addEventListener("click", () => getElement("files").click());
getElement("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = ""; // Otherwise, selecting the same file again would not fire "change".
  runWrite(() => loadFiles(files));
});
