// The Conflicts view: pairs of stored sentences that contradict each other.

import { getJson } from "./api.js";
import { getFileName, renderCitation } from "./citation.js";
import { createDisclosure, createPagedList, getElement, h, handleSubmit, renderError } from "./dom.js";
import { renderProof } from "./proof.js";
import { showResult } from "./status.js";

const PAGE_SIZE = 20;
const MAX_LISTED_SOURCES = 1000;
// A search reads every stored sentence, so in a larger knowledge base the user must start it.
const MAX_AUTOMATIC_SEARCH_SENTENCES = 500;
const KINDS = {
  contradiction: ["false", ""],
  exception: ["unknown", "The more specific statement applies."],
  possible: ["unknown", "They may refer to different things."],
};

export async function showConflicts() {
  const region = getElement("conflicts-result");
  try {
    const [sources, stats] = await Promise.all([getJson("sources", { limit: MAX_LISTED_SOURCES }), getJson("stats")]);
    getElement("conflict-source").replaceChildren(
      new Option("All sources", ""),
      ...sources.map(({ name }) => new Option(`${getFileName(name)} against the rest`, name)),
    );
    if (stats.sentences <= MAX_AUTOMATIC_SEARCH_SENTENCES) return await searchConflicts();
    if (region.hasChildNodes()) return;
    region.append(h("p.note", "Searching all of a large knowledge base takes a while; one source is quicker."));
  } catch (error) {
    showResult(region, false, async () => renderError(error));
  }
}

function searchConflicts() {
  const source = getElement("conflict-source").value;
  const filter = { exceptions: getElement("exceptions").checked, ...(source && { source }) };
  return showResult(getElement("conflicts-result"), true, (signal) => {
    const fetchPage = (page) => getJson("conflicts", { ...filter, ...page }, signal);
    return createPagedList("ol.pairs", PAGE_SIZE, fetchPage, renderConflict, () => h("p.note", "No conflicts."));
  });
}

function renderConflict({ first, second, proof, kind }) {
  const [colour, remark] = KINDS[kind];
  return h(
    "li.card",
    h("header", h(`span.badge.${colour}`, kind), h("span.note", remark)),
    h("div.sides", renderCitation(first), renderCitation(second)),
    createDisclosure("Why", () => h("div.justification", renderProof(proof))),
  );
}

handleSubmit(getElement("conflicts-form"), searchConflicts);
