/** Reading files for upload. The server never opens a path itself. */

import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";

import { EntailsError } from "./errors.js";
import type { LoadOptions, LoadRequest } from "./generated/entails_api/v1/reasoner.js";

const CHUNK_BYTES = 1 << 20;

/** A file that is in memory. The suffix of `name` determines its format. */
export interface FileData {
  name: string;
  data: Uint8Array;
}

/** A loaded file's source is named by its absolute path, as by every other client. */
export async function resolveFile(file: string | FileData): Promise<string | FileData> {
  if (typeof file !== "string") return file;
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw new EntailsError("NotFound", `no file is named ${JSON.stringify(file)}`);
  return realpath(file);
}

export async function* generateChunks(files: (string | FileData)[], options: LoadOptions): AsyncIterable<Partial<LoadRequest>> {
  for (const file of files) {
    const name = typeof file === "string" ? file : file.name;
    const chunks = typeof file === "string" ? createReadStream(file, { highWaterMark: CHUNK_BYTES }) : sliceData(file.data);
    for await (const data of chunks) yield { options, name, data };
    yield { options, name, last: true };
  }
}

function* sliceData(data: Uint8Array): Iterable<Uint8Array> {
  for (let start = 0; start < data.length; start += CHUNK_BYTES) yield data.subarray(start, start + CHUNK_BYTES);
}
