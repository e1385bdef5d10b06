// Authentication, and routing from the URL fragment to a view.

import { apiEvents, getJson, getToken, setToken } from "./api.js";
import "./ask.js";
import "./check.js";
import { showConflicts } from "./conflicts.js";
import { getElement, handleSubmit, renderError } from "./dom.js";
import { trackDraft } from "./drafts.js";
import { showSources } from "./sources.js";
import { refreshStatus } from "./status.js";

const VIEWS = new Map([
  ["ask", () => getElement("claim").focus()],
  ["check", () => getElement("document").focus()],
  ["sources", showSources],
  ["conflicts", showConflicts],
]);

async function showView() {
  if (!getElement("sign-in").hidden) return;
  const fragment = location.hash.slice(1);
  const current = VIEWS.has(fragment) ? fragment : "ask";
  for (const name of VIEWS.keys()) {
    getElement(`${name}-view`).hidden = name !== current;
    document.querySelector(`nav a[href="#${name}"]`).ariaCurrent = name === current ? "page" : null;
  }
  document.body.dataset.view = current;
  VIEWS.get(current)();
  await refreshStatus().catch(showConnectionError);
}

async function startSession() {
  const { can_write: canWrite, needs_token: needsToken } = await getJson("access");
  getElement("sign-in").hidden = true;
  getElement("views").hidden = false;
  getElement("sign-out").hidden = !needsToken;
  for (const element of document.querySelectorAll(".write-access")) element.hidden = !canWrite;
  for (const element of document.querySelectorAll(".read-only")) element.hidden = canWrite;
  await showView();
}

function showSignIn() {
  const rejection = { message: "The server rejected the token. Enter another." };
  getElement("sign-in-result").replaceChildren(getToken() ? renderError(rejection) : "");
  sessionStorage.removeItem("token");
  getElement("views").hidden = getElement("sign-out").hidden = true;
  getElement("sign-in").hidden = false;
  getElement("token").focus();
}

function showConnectionError(error) {
  if (error.kind !== "Unauthenticated") getElement("connection-error").replaceChildren(renderError(error));
}

function signIn() {
  setToken(getElement("token").value.trim());
  getElement("token").value = "";
  startSession().catch(showConnectionError);
}

/** Discards the token and the drafts. The reload discards the results. */
function signOut() {
  sessionStorage.clear();
  for (const form of document.forms) form.reset();
  location.reload();
}

apiEvents.addEventListener("unauthenticated", showSignIn);
apiEvents.addEventListener("success", () => getElement("connection-error").replaceChildren());
handleSubmit(getElement("sign-in"), signIn);
getElement("sign-out").addEventListener("click", signOut);
addEventListener("hashchange", showView);
document.querySelectorAll("[data-draft]").forEach(trackDraft);
startSession().catch(showConnectionError);
