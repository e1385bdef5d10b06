// An answer: the cited sentences first, then the steps from the claim to them, each explained in words.

import { postJson } from "./api.js";
import { renderCitation, renderNearestEvidence, renderPhrases } from "./citation.js";
import { h, setProperties } from "./dom.js";

const BASIS_EXPLANATIONS = {
  logic: ["By logic.", "Every step is valid: if the cited text is right, so is the verdict."],
  default: ["By default.", "A step relies on a general statement, a likely word sense or the context, which can have exceptions."],
  witness: ["By a witness.", "The text reports this of one member of the kind."],
  learned: ["By a learned step.", "A trained classifier connected the claim to the cited text, and the logic found no objection."],
};
const RELATIONS = {
  "≡": "means the same as",
  "⊑": "is more specific than",
  "⊒": "is more general than",
  "^": "is the negation of",
  "|": "excludes",
  "‿": "covers all that is outside",
  "#": "is independent of",
};
const POLARITIES = {
  up: "may be replaced by a more general word",
  down: "may be replaced by a more specific word",
  flat: "may not be replaced",
};
const UNKNOWN_EXPLANATIONS = {
  ambiguous: "The sources differ by what the claim refers to. Name it in the claim.",
  "out of budget": "The search ran out of steps before it found a proof.",
};
const CONTENT_TAG = /^(NN|VB|JJ|RB|CD)/;

// Rounded down, so that 100 is shown only for certainty.
const toPercent = (fraction) => Math.floor(100 * fraction + 1e-6);

export function renderAnswer(answer) {
  const badge = h(`span.badge.${answer.verdict}`, answer.verdict);
  return h("article.card", h("header", badge, h("h2.prose", answer.claim)), renderJustification(answer));
}

/** Returns the proofs of `answer` or, if it has none, its nearest evidence. */
export function renderJustification(answer) {
  if (answer.proofs.length === 0) {
    return h(
      "div.justification",
      h("p.note", UNKNOWN_EXPLANATIONS[answer.stop_reason] ?? "No proof either way. That does not make it false."),
      renderPhrases("p.note.unsupported", "Not supported", answer.unsupported),
      answer.candidates.length ? answer.candidates.map((premise) => renderCitation(premise)) : renderNearestEvidence(answer.evidence),
    );
  }
  const percent = toPercent(answer.confidence);
  return h(
    "div.justification",
    answer.proofs.map(renderProof),
    answer.verdict === "false" && renderPhrases("p.note.unsupported", "Contradicted", answer.unsupported),
    h("p.note.confidence", h("b", `Confidence ${percent}%.`), ` Of 100 verdicts with this confidence, about ${percent} are right.`),
    answer.proofs.some((proof) => proof.steps.length > 0) && renderPolarityLegend(),
  );
}

export function renderProof(proof) {
  const [basis, explanation] = BASIS_EXPLANATIONS[proof.basis];
  return h(
    "section",
    h("h3", proof.verdict === "true" ? "Supported by" : "Contradicted by"),
    proof.premises.map((premise) => renderCitation(premise)),
    proof.premises.length === 0 && h("p.unsourced", "WordNet alone; no sentence is cited."),
    h("p.note.basis", h("b", basis), ` ${explanation}`),
    proof.steps.length > 0 && renderSteps(proof),
  );
}

function renderSteps({ claim, steps }) {
  const start = h("li", h("span.relation.start"), h("div", renderSentence(claim)));
  return h("div.proof", h("ol.steps", start, steps.map(renderStep)));
}

function renderStep(step) {
  return h(
    "li",
    setProperties(h("span.relation", step.relation), { ariaHidden: "true" }),
    h("div", renderSentence(step.sentence, step.after), h("p.note.mutation", describeStep(step)), step.proofs.map(renderSteps)),
  );
}

function describeStep({ sentence, mutation, relation, before, after, confidence }) {
  if (mutation === "learned") {
    const verb = "|^".includes(relation) ? "contradicts" : "supports";
    const statement = after === sentence ? `This line ${verb} the line above` : `“${after}” ${verb} “${before}”`;
    return `${statement}, by the classifier (confidence ${toPercent(confidence)}%)`;
  }
  if (before && after && before !== after) return `“${before}” ${RELATIONS[relation]} “${after}” (${mutation})`;
  const edit = before === after ? "" : before ? `, without “${before}”` : `, with “${after}” added`;
  return `The line above ${RELATIONS[relation]} this one${edit} (${mutation})`;
}

/** Returns `text` with `changedWords` highlighted. Polarity marks are added when the analysis arrives. */
function renderSentence(text, changedWords = "") {
  const line = h("p.prose.sentence", annotateSentence(text, changedWords, []));
  postJson("analyze", { sentence: text }).then(
    ({ words }) => line.replaceChildren(annotateSentence(text, changedWords, words)),
    () => {}, // The proof is complete without the marks.
  );
  return line;
}

function annotateSentence(text, changedWords, words) {
  const characters = [...text]; // The server's offsets count code points.
  const wordsByEnd = new Map(words.filter((word) => CONTENT_TAG.test(word.tag)).map((word) => [word.end, word]));
  const renderRange = (start, end) =>
    characters.slice(start, end).map((character, index) => [character, renderPolarity(wordsByEnd.get(start + index + 1))]);
  const [start, end] = locateWords(text, changedWords);
  const line = h("span", renderRange(0, start), start < end && h("mark", renderRange(start, end)), renderRange(end));
  line.normalize();
  return line;
}

function renderPolarity(word) {
  return word && setProperties(h(`sup.polarity.${word.polarity}`), { title: `“${word.text}” ${POLARITIES[word.polarity]}` });
}

/** Returns the code point range of the first whole-word occurrence of `words` in `text`, or an empty range. */
function locateWords(text, words) {
  const literal = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const index = words ? text.search(new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "u")) : -1;
  if (index < 0) return [0, 0];
  const start = [...text.slice(0, index)].length;
  return [start, start + [...words].length];
}

function renderPolarityLegend() {
  const entries = Object.entries(POLARITIES).map(([polarity, meaning]) => h("span", h(`sup.polarity.${polarity}`), ` ${meaning}`));
  return h("p.note.legend", entries);
}
