// DOM helpers. Strings become text nodes and nothing is parsed as HTML, so users' text stays text.

export const getElement = (id) => document.getElementById(id);

/** `h("p.note.small", ...children)` creates an element. Falsy children are omitted and arrays are flattened. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const setProperties = (element, properties) => Object.assign(element, properties);

export const createButton = (label, onclick) => setProperties(h("button.quiet", label), { type: "button", onclick });

export const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const renderError = (error) => setProperties(h("p.error", error.message), { role: "alert" });

/** Returns a `details` element whose content is rendered when it is first opened. */
export function createDisclosure(summary, renderContent) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(renderContent()), { once: true });
  return details;
}

const controllers = new WeakMap();

/** Shows the result of `task(signal)`, or its error, in `region`. A newer task cancels the previous one. */
export async function fillRegion(region, task) {
  controllers.get(region)?.abort();
  const controller = new AbortController();
  controllers.set(region, controller);
  region.ariaBusy = "true";
  const content = await task(controller.signal).catch(renderError);
  if (controller.signal.aborted) return;
  region.replaceChildren(content);
  region.ariaBusy = "false";
}

/** Runs `task` when `form` is submitted by its button, by Enter, or by Ctrl-Enter in a text area. */
export function handleSubmit(form, task) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    task();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

/** Returns a list with the first page of `fetchPage({limit, offset})` and a "More" button, or `renderEmpty()`. */
export async function createPagedList(selector, pageSize, fetchPage, renderItem, renderEmpty) {
  const list = h(selector);
  const moreButton = createButton("More", async () => {
    moreButton.disabled = true;
    await appendPage().catch((error) => moreButton.before(renderError(error)));
    moreButton.disabled = false;
  });
  async function appendPage() {
    // The extra item shows whether another page follows.
    const items = await fetchPage({ limit: pageSize + 1, offset: list.children.length });
    list.append(...items.slice(0, pageSize).map(renderItem));
    moreButton.hidden = items.length <= pageSize;
  }
  await appendPage();
  return list.children.length ? h("div", list, moreButton) : renderEmpty();
}
