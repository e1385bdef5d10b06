// Keeps the text of form fields in session storage, so that it survives a reload.

const getKey = (id) => `draft:${id}`;

export const hasDraft = (id) => sessionStorage.getItem(getKey(id)) !== null;

export function saveDraft(field) {
  // Removed first: if the text exceeds the storage quota, a reload must not restore an older version.
  sessionStorage.removeItem(getKey(field.id));
  try {
    sessionStorage.setItem(getKey(field.id), field.value);
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error;
  }
}

/** Restores the draft of `field`, saves it after every edit, and returns `field`. */
export function trackDraft(field) {
  field.value = sessionStorage.getItem(getKey(field.id)) ?? field.value;
  field.addEventListener("input", () => saveDraft(field));
  if (field.value) field.closest("details")?.setAttribute("open", "");
  return field;
}
