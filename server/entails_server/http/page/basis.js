// The "Accept" control of the Ask and Check views, which limits the basis of proofs.

const CHOICES = {
  any: ["any proof", {}],
  symbolic: ["no learned steps", { allow_learned: false }],
  logic: ["logic alone", { strict: true }],
};

/** Adds the options to `select`, and returns a function that gives the request fields of the selected one. */
export function initializeBasisControl(select) {
  select.append(...Object.entries(CHOICES).map(([value, [label]]) => new Option(label, value)));
  return () => CHOICES[select.value][1];
}
