// The Check view: a text beside its passages, then the text coloured by status and each part of it.

import { postJson } from "./api.js";
import { initializeBasisControl } from "./basis.js";
import { createDisclosure, formatCount, getElement, h, handleSubmit, setProperties } from "./dom.js";
import { hasDraft, saveDraft, trackDraft } from "./drafts.js";
import { renderJustification } from "./proof.js";
import { showResult } from "./status.js";

// The verdict whose colour each status has. Where claims have the same span, the later status here is shown.
const STATUS_COLOURS = { verified: "true", unsupported: "unknown", refuted: "false" };
const STATUSES = Object.keys(STATUS_COLOURS);

const getBasisOptions = initializeBasisControl(getElement("check-basis"));
const passageFields = [];

const getNextPassageId = () => `passage-${passageFields.length + 1}`;

function addPassageField() {
  const id = getNextPassageId();
  const placeholder = "Optional. Without passages, the text is checked against the stored sources.";
  const field = trackDraft(setProperties(h("textarea.prose"), { id, rows: 3 }));
  if (passageFields.push(field) === 1) field.placeholder = placeholder;
  const label = setProperties(h("label", `Passage ${passageFields.length}`), { htmlFor: id });
  getElement("passages").append(h("div.field", label, field));
  saveDraft(field);
  return field;
}

function submitText() {
  const text = getElement("document").value;
  const premises = passageFields.map((field, index) => ({ id: index + 1, text: field.value })).filter((passage) => passage.text.trim());
  const usesStored = premises.length === 0 || getElement("check-stored").checked;
  const request = { text, premises, sources: usesStored ? null : [], details: true, ...getBasisOptions() };
  const scope = [premises.length > 0 && formatCount(premises.length, "passage"), usesStored && "the stored sources"];
  showResult(getElement("check-result"), usesStored, async (signal) =>
    renderResult(text, scope.filter(Boolean).join(" and "), await postJson("check", request, signal)),
  );
}

function renderResult(text, scope, { claims, non_claims: nonClaims, summary }) {
  const entries = new Map([...claims.map((claim) => [claim, renderClaim(claim)]), ...nonClaims.map((part) => [part, renderNonClaim(part)])]);
  const parts = [...entries.keys()].toSorted((a, b) => a.start - b.start);
  return h(
    "div",
    h("div.card", renderSummary(claims.length, summary, scope), h("p.prose.document", highlightClaims(text, claims, entries))),
    parts.length > 0 && h("ol.card.entries", parts.map((part) => h("li", entries.get(part)))),
  );
}

function renderSummary(claimCount, summary, scope) {
  if (claimCount === 0) return h("p.summary", "The text makes no claim.");
  const percent = Math.floor((100 * summary.verified_count) / claimCount);
  const counts = STATUSES.map((status) => {
    const count = summary[`${status}_count`];
    return count > 0 && h(`mark.${STATUS_COLOURS[status]}`, `${count} ${status}`);
  });
  return h(
    "div.summary",
    h("p", h("b", `${percent}% supported`), ` by ${scope}`),
    h("p.note.legend", h("span", formatCount(claimCount, "claim")), counts),
  );
}

function renderClaim({ text, answer, status, unsupported_spans: spans }) {
  const isWordnetOnly = answer.proofs.length > 0 && answer.proofs.every((proof) => proof.premises.length === 0);
  const badge = h(`span.badge.${STATUS_COLOURS[status]}`, status);
  const unsupported = spans.length ? spans.map((span) => span.text) : answer.unsupported;
  return createDisclosure([badge, h("span.prose", text), isWordnetOnly && h("span.note", "WordNet alone")], () =>
    renderJustification({ ...answer, unsupported }),
  );
}

const renderNonClaim = ({ text, reason }) => h("p.non-claim", h("span.note", `No claim (${reason}): `), h("span.prose", text));

/** Returns `text` with each word in the colour of its narrowest claim, and unsupported words emphasized. */
function highlightClaims(text, claims, entries) {
  const characters = [...text]; // The server's offsets count code points.
  const owners = new Array(characters.length).fill(null);
  const isUnsupported = new Array(characters.length).fill(false);
  const getSeverity = (claim) => STATUSES.indexOf(claim.status);
  const widestFirst = claims.toSorted((a, b) => b.end - b.start - (a.end - a.start) || getSeverity(a) - getSeverity(b));
  for (const claim of widestFirst) owners.fill(claim, claim.start, claim.end);
  for (const claim of widestFirst) {
    for (const { start, end } of claim.unsupported_spans) {
      owners.fill(claim, start, end);
      isUnsupported.fill(true, start, end);
    }
  }

  const runs = [];
  for (let start = 0, end = 1; start < characters.length; end++) {
    if (owners[end] === owners[start] && isUnsupported[end] === isUnsupported[start]) continue;
    const [words, claim] = [characters.slice(start, end).join(""), owners[start]];
    runs.push(claim ? renderMark(words, claim, isUnsupported[start], entries.get(claim)) : words);
    start = end;
  }
  return runs;
}

function renderMark(words, { text, status }, isUnsupported, details) {
  const onclick = () => {
    details.open = true;
    details.querySelector("summary").focus();
  };
  const mark = h(`mark.${STATUS_COLOURS[status]}${isUnsupported ? ".unsupported-span" : ""}`, words);
  return setProperties(mark, { title: `${status}: ${text}`, onclick });
}

do addPassageField();
while (hasDraft(getNextPassageId()));
getElement("add-passage").addEventListener("click", () => addPassageField().focus());
handleSubmit(getElement("check-form"), submitText);
