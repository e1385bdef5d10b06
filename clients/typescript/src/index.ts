export * from "./client.js";
export { EntailsError, type ErrorKind } from "./errors.js";
export type { FileData } from "./files.js";
export type * from "./results.js";
