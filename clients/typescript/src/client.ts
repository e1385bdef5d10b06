/** The methods of the Python `KnowledgeBase`, over the generated gRPC client. */

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import { type CallOptions, type Channel, ChannelCredentials, createChannel, createClient, Metadata } from "nice-grpc";

import { EntailsError, translateError } from "./errors.js";
import { type FileData, generateChunks, resolveFile } from "./files.js";
import {
  LoadOptions,
  type LoadProgress,
  type ReasonerServiceClient,
  ReasonerServiceDefinition,
  type Scope,
} from "./generated/entails_api/v1/reasoner.js";
import * as wire from "./generated/entails_api/v1/results.js";
import { toPlain } from "./results.js";
import type * as results from "./results.js";

const DEFAULT_TIMEOUT_MS = 60_000;
const DEFAULT_RETRIES = 12;
const INITIAL_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 2_000;

export interface ConnectOptions {
  token?: string;
  /** By default, TLS is used for every address but loopback. */
  tls?: boolean;
  /** A certificate authority to trust, in PEM. Implies `tls`. */
  ca?: string | Uint8Array;
  /** For each call. By default a minute, and no limit for `load` and `conflicts`. */
  timeoutMs?: number;
  /** Retries while the server is unavailable or overloaded. The default takes about 17 seconds. */
  retries?: number;
}

export interface Cancellable {
  /** Aborting it stops the server's search too. */
  signal?: AbortSignal;
}

/** A text that is a document of its own for one call. Citations return its id, title and metadata. */
export interface Passage {
  text: string;
  id?: string | number;
  title?: string;
  metadata?: results.Metadata;
}

export interface Learnable extends Cancellable {
  /** Whether a proof may use the entailment classifier. By default it may. */
  allowLearned?: boolean;
}

export interface Scoped extends Learnable {
  /** Texts, passages and files to take as true for this call only. */
  premises?: Many<string | Passage | FileData>;
  /** Search these stored sources only. `[]` searches none. */
  sources?: Many<string>;
}

export interface ProofOptions extends Scoped {
  /** Admit only proofs whose basis is logic. */
  strict?: boolean;
  /** A metadata filter. Every key must match; an array matches any of its values. */
  where?: Record<string, Many<results.Scalar>>;
}

export interface CheckOptions extends ProofOptions {
  /** A verdict of less confidence becomes unknown. */
  minConfidence?: number;
}

export interface AskOptions extends CheckOptions {
  /** Steps of search for each claim. */
  budget?: number;
  /** Retrieve the nearest sentences for a proved or refuted claim too. */
  nearestEvidence?: boolean;
}

export interface Paged {
  limit?: number;
  offset?: number;
}

export type Many<T> = T | readonly T[];

export const connect = (address = "localhost:50051", options: ConnectOptions = {}) => new Client(address, options);

export class Client {
  readonly #channel: Channel;
  readonly #stub: ReasonerServiceClient;
  readonly #options: ConnectOptions;

  constructor(address: string, options: ConnectOptions = {}) {
    const loopback = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i.test(address);
    const credentials =
      (options.tls ?? (options.ca !== undefined || !loopback))
        ? ChannelCredentials.createSsl(options.ca === undefined ? null : Buffer.from(options.ca))
        : ChannelCredentials.createInsecure();
    this.#channel = createChannel(address, credentials, {
      "grpc.max_receive_message_length": -1,
      "grpc.initial_reconnect_backoff_ms": 100,
      "grpc.max_reconnect_backoff_ms": 1_000,
    });
    this.#stub = createClient(ReasonerServiceDefinition, this.#channel);
    this.#options = options;
  }

  async ask(claim: string, options: AskOptions = {}): Promise<results.Answer> {
    const request = { claim, scope: buildScope(options), options: encodeWhere(options) };
    return toPlain((await this.#call(options, (call) => this.#stub.ask(request, call))).answer);
  }

  async askMany(claims: readonly string[], options: AskOptions = {}): Promise<results.Answer[]> {
    const request = { claims: toList(claims), scope: buildScope(options), options: encodeWhere(options) };
    return toPlain((await this.#call(options, (call) => this.#stub.askMany(request, call))).answers);
  }

  /** Judges each atomic claim of a document. Offsets count code points: `[...text].slice(start, end)`. */
  async check(text: string, options: CheckOptions = {}): Promise<results.CheckResult> {
    const request = { ...encodeWhere(options), text, scope: buildScope(options) };
    const { claims, ...details } = toPlain(await this.#call(options, (call) => this.#stub.check(request, call)));
    return Object.assign(claims, details);
  }

  /** Answers an open question. */
  async find(question: string, options: ProofOptions & Paged = {}): Promise<results.FindResult> {
    const request = { ...encodeWhere(options), question, scope: buildScope(options) };
    const { matches, ...details } = toPlain(await this.#call(options, (call) => this.#stub.find(request, call)));
    return Object.assign(matches, details);
  }

  async choose(question: string, choices: readonly string[], options: Scoped = {}): Promise<results.Choice> {
    const request = { question, options: toList(choices), scope: buildScope(options), allowLearned: options.allowLearned };
    return toPlain((await this.#call(options, (call) => this.#stub.choose(request, call))).choice);
  }

  async conflicts(
    options: Learnable & Paged & { source?: string; exceptions?: boolean } = {},
  ): Promise<results.Conflict[]> {
    return toPlain((await this.#call(options, (call) => this.#stub.listConflicts(options, call), Infinity)).conflicts);
  }

  async split(text: string, options: Cancellable & { short?: boolean } = {}): Promise<results.Clause[]> {
    return toPlain((await this.#call(options, (call) => this.#stub.split({ ...options, text }, call))).clauses);
  }

  async analyze(sentence: string, options: Cancellable = {}): Promise<results.Analysis> {
    return toPlain((await this.#call(options, (call) => this.#stub.analyze({ sentence }, call))).analysis);
  }

  async sources(options: Cancellable = {}): Promise<results.Source[]> {
    const sources: wire.Source[] = [];
    let pageToken = "";
    do {
      const page = await this.#call(options, (call) => this.#stub.listSources({ pageToken }, call));
      sources.push(...page.sources);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return toPlain(sources);
  }

  async stats(options: Cancellable = {}): Promise<results.Stats> {
    return toPlain((await this.#call(options, (call) => this.#stub.getStats({}, call))).stats);
  }

  /** Appends one document to a source. With `recordId`, it replaces the record of that id. */
  async add(
    texts: Many<string>,
    options: Cancellable & { source?: string; title?: string; recordId?: string; metadata?: results.Metadata } = {},
  ): Promise<results.Report> {
    const request = { ...options, texts: toList(texts), metadata: encodeJson(options.metadata), requestId: randomUUID() };
    return toPlain((await this.#call(options, (call) => this.#stub.add(request, call))).report);
  }

  /** Streams files to the server. Loading a changed file replaces its facts. */
  async load(
    files: Many<string | FileData>,
    options: Cancellable & Partial<Omit<LoadOptions, "keepMissing">> & { onProgress?: (progress: LoadProgress) => void } = {},
  ): Promise<results.Report> {
    const resolvedFiles = await Promise.all(toList(files).map(resolveFile));
    const stream = async (call: CallOptions) => {
      let total = wire.Report.create();
      for await (const { progress, report } of this.#stub.load(generateChunks(resolvedFiles, LoadOptions.fromPartial(options)), call)) {
        if (progress) options.onProgress?.(progress);
        if (report) total = sumReports(total, report);
      }
      return total;
    };
    return toPlain(await this.#call(options, stream, Infinity));
  }

  async remove(source: string, options: Cancellable & { recordId?: string } = {}): Promise<results.Source> {
    const request = { source, recordId: options.recordId, requestId: randomUUID() };
    return toPlain((await this.#call(options, (call) => this.#stub.remove(request, call))).source);
  }

  /** Marks sources as missing: they stay stored, and prove nothing until they are loaded again. */
  async deactivate(sources: Many<string>, options: Cancellable = {}): Promise<results.Report> {
    const request = { sources: toList(sources) };
    return toPlain((await this.#call(options, (call) => this.#stub.deactivate(request, call))).report);
  }

  close(): void {
    this.#channel.close();
  }

  /** Makes a call with the token, a timeout and retries, and turns its failure into an `EntailsError`. */
  async #call<T>(
    { signal }: Cancellable,
    send: (call: CallOptions) => Promise<T>,
    defaultTimeoutMs = DEFAULT_TIMEOUT_MS,
  ): Promise<T> {
    const { token, timeoutMs = defaultTimeoutMs, retries = DEFAULT_RETRIES } = this.#options;
    const deadline = Number.isFinite(timeoutMs) ? AbortSignal.timeout(timeoutMs) : undefined;
    const abortSignal = AbortSignal.any([signal, deadline].filter((each) => each !== undefined));
    const metadata = Metadata(token ? { authorization: `Bearer ${token}` } : {});
    // Every call is safe to repeat: a query changes nothing, and a write is idempotent or has a request id.
    for (let failureCount = 0; ; failureCount++) {
      let errorName: string | undefined;
      try {
        if (failureCount > 0) await sleep(getBackoffMs(failureCount), undefined, { signal: abortSignal });
        return await send({ metadata, signal: abortSignal, onTrailer: (trailer) => (errorName = trailer.get("entails-error")) });
      } catch (cause) {
        if (deadline?.aborted) throw new EntailsError("DeadlineExceeded", `no answer came within ${timeoutMs} ms`);
        const error = translateError(cause, errorName);
        const isTransient = error instanceof EntailsError && ["Unavailable", "Overloaded"].includes(error.kind);
        if (!isTransient || failureCount >= retries) throw error;
      }
    }
  }
}

const toList = <T>(items: Many<T>): T[] => [items].flat() as T[];

const encodeJson = (value?: object) => (value ? JSON.stringify(value) : "");

const encodeWhere = <T extends ProofOptions>({ where, ...options }: T) => ({ ...options, where: encodeJson(where) });

function getBackoffMs(failureCount: number): number {
  return Math.min(INITIAL_BACKOFF_MS * 2 ** (failureCount - 1), MAX_BACKOFF_MS) * (0.75 + Math.random() / 2);
}

function buildScope({ premises = [], sources }: Scoped): Scope {
  const items = toList(premises).map((premise): Passage | FileData => (typeof premise === "string" ? { text: premise } : premise));
  const sourceNames = toList(sources ?? []);
  return {
    premises: [],
    passages: items.filter((item): item is Passage => !("data" in item)).map(encodePassage),
    files: items.filter((item) => "data" in item),
    sources: sourceNames,
    premisesOnly: sources !== undefined && sourceNames.length === 0,
  };
}

function encodePassage({ text, id, title, metadata }: Passage): Scope["passages"][number] {
  if (typeof text !== "string") throw new EntailsError("InvalidInput", "a passage needs a string `text`");
  return { text, id: String(id ?? ""), title: title ?? "", metadata: encodeJson(metadata) };
}

/** Adds the counts and concatenates the lists of two reports. */
function sumReports(first: wire.Report, second: wire.Report): wire.Report {
  const fields = Object.entries(first).map(([name, value]) => {
    const other = second[name as keyof wire.Report];
    return [name, Array.isArray(value) ? value.concat(other) : value + other];
  });
  return Object.fromEntries(fields);
}
