// Calls to the JSON API. The token is kept in session storage, so it lasts as long as the tab.

// Server messages name options of the command and the library. On the page, these controls set them.
const CONTROL_NAMES = [
  [/`?(?:--column(?: NAME)?|column=\S*)`?/g, "“Text column” under “Load options”"],
  [/`?(?:--format(?: [A-Za-z]+\b(?=`))?|format=\S*)`?/g, "“Format” under “Load options”"],
  [/`?(?:--replace|replace=True)`?/g, "“Let an export replace sources” under “Load options”"],
  [/`(?:entails )?check`/g, "the Check view"],
  [/`(?:entails )?(?:ask|find)`/g, "the Ask view"],
  [/`(?:entails )?load`/g, "“Load files…”"],
];

export const translateMessage = (message) =>
  CONTROL_NAMES.reduce((text, [pattern, control]) => text.replace(pattern, control), message);

/** Dispatches "success" after each successful call, and "unauthenticated" if the token is missing or rejected. */
export const apiEvents = new EventTarget();

export const getToken = () => sessionStorage.getItem("token");

export const setToken = (token) => sessionStorage.setItem("token", token);

export const getJson = (operation, query = {}, signal) =>
  sendRequest(`${operation}?${new URLSearchParams(query)}`, { signal });

export const postJson = (operation, fields, signal) =>
  sendRequest(operation, { method: "POST", body: JSON.stringify(fields), signal }, { "Content-Type": "application/json" });

export const uploadFile = (file, options) =>
  sendRequest(`load?${new URLSearchParams({ name: file.name, ...options })}`, { method: "POST", body: file });

async function sendRequest(path, request, headers = {}) {
  const token = getToken();
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(`v1/${path}`, { ...request, headers }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) {
    apiEvents.dispatchEvent(new Event("success"));
    return response.json();
  }
  if (response.status === 401 && token === getToken()) apiEvents.dispatchEvent(new Event("unauthenticated"));
  // The error response of a proxy is not JSON.
  const { error, message } = await response.json().catch(() => ({ message: `HTTP ${response.status}` }));
  throw Object.assign(new Error(translateMessage(message)), { kind: error });
}
