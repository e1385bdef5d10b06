// A cited sentence with its context and location, and the nearest evidence of an unproved claim.

import { h, setProperties } from "./dom.js";

const MAX_EVIDENCE_COUNT = 3;
const MISMATCH_LABELS = { unaligned: "not matched", inexact: "only similar", opposite: "opposite or negated" };
const ORIGIN_LABELS = { stored: "stored source", passage: "given passage" };

export const getFileName = (source) => (source.startsWith("/") ? source.split("/").pop() : source);

export function renderCitation(premise, ...remarks) {
  const { text, source, line, unit, title, record, headings, lead_in: leadIn, row, column, origin } = premise;
  const path = [...new Set([title, ...headings].filter(Boolean))].join(" › ");
  const cellLabels = [row, column].filter(Boolean).join(", ");
  const prefix = [leadIn, cellLabels && `${cellLabels}:`].filter(Boolean).join(" ");
  const location =
    origin === "passage"
      ? `${record ? `Passage ${record}` : "Premises"}, ${unit} ${line}`
      : `${getFileName(source)}, ${unit} ${line}${record && `, id ${record}`}`;
  return h(
    "figure.citation",
    path && h("p.note.context", path),
    h("blockquote.prose", prefix && h("i", `${prefix} `), text),
    h("figcaption.note", setProperties(h("cite", location), { title: source }), h("span.origin", ORIGIN_LABELS[origin]), remarks),
  );
}

export function renderPhrases(selector, label, phrases) {
  return phrases.length > 0 && h(selector, `${label}: `, phrases.map((phrase) => [h("mark.unknown", phrase), " "]));
}

export function renderNearestEvidence(evidence) {
  return evidence.length > 0 && [h("h3", "Nearest evidence"), evidence.slice(0, MAX_EVIDENCE_COUNT).map(renderEvidence)];
}

/** The differences from the claim are shown for the nearest sentence only, whose `rank` is 0. */
function renderEvidence({ premise, alignment }, rank) {
  if (rank > 0) return renderCitation(premise);
  // An aligned pair of identical words can differ in polarity, which is no difference between the words.
  const differences = alignment.filter((pair) => pair.claim && pair.claim.toLowerCase() !== pair.premise.toLowerCase());
  const remarks = Object.entries(MISMATCH_LABELS).map(([match, label]) => {
    const pairs = differences.filter((pair) => pair.match === match);
    return renderPhrases("span.unmatched", label, pairs.map((pair) => [pair.claim, pair.premise].filter(Boolean).join(" / ")));
  });
  return renderCitation(premise, remarks);
}
