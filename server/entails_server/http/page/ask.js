// The Ask view: a claim gets a verdict, and an open question gets its proved answers.

import { postJson } from "./api.js";
import { initializeBasisControl } from "./basis.js";
import { renderNearestEvidence } from "./citation.js";
import { createDisclosure, createPagedList, getElement, h, handleSubmit } from "./dom.js";
import { renderAnswer, renderJustification } from "./proof.js";
import { showResult } from "./status.js";

// Without a question mark, a comma or a full stop marks a claim: "When it rains, the roof leaks".
const OPEN_QUESTION = /^((to|for|with|by|from|in|on|at) )?(who|whom|whose|what|which|where|when|how)\b(.*\?|[^,.]*)$/i;
const PAGE_SIZE = 20;

const getBasisOptions = initializeBasisControl(getElement("ask-basis"));

function submitQuestion() {
  const text = getElement("claim").value.trim();
  const premises = getElement("ask-premises").value;
  const options = { premises: premises.trim() ? [premises] : [], ...getBasisOptions() };
  const runQuery = OPEN_QUESTION.test(text) ? findMatches : askClaim;
  showResult(getElement("ask-result"), true, (signal) => runQuery(text, options, signal));
}

async function askClaim(claim, options, signal) {
  return renderAnswer(await postJson("ask", { claim, ...options }, signal));
}

function findMatches(question, options, signal) {
  let result;
  const fetchPage = async (page) => {
    result = await postJson("find", { question, ...options, ...page, details: true }, signal);
    return result.matches;
  };
  const renderEmpty = () => h("div.card", h("p", "No answer can be proved."), renderNearestEvidence(result.evidence));
  return createPagedList("ol.card.entries", PAGE_SIZE, fetchPage, renderMatch, renderEmpty);
}

function renderMatch({ text, answer }, index) {
  const details = createDisclosure([h("b.prose", text), h("span.note", answer.claim)], () => renderJustification(answer));
  details.open = index === 0;
  return h("li", details);
}

handleSubmit(getElement("ask-form"), submitQuestion);
