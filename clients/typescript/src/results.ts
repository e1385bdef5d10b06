/**
 * The result types: the generated messages, as plain objects. Enums are spelled as in every other interface
 * ("true", not "VERDICT_TRUE"), and only the fields that a server may leave out are optional.
 */

import type * as wire from "./generated/entails_api/v1/results.js";

type Words<S extends string> = S extends `${infer A}_${infer B}` ? `${Lowercase<A>} ${Words<B>}` : Lowercase<S>;
type EnumValue<E, Prefix extends string> = E extends `${Prefix}_${infer Name}`
  ? Exclude<Words<Name>, "unspecified">
  : never;

export type Verdict = EnumValue<wire.Verdict, "VERDICT">;
export type Basis = EnumValue<wire.Basis, "BASIS">;
export type StopReason = EnumValue<wire.StopReason, "STOP_REASON">;
export type ClaimStatus = EnumValue<wire.ClaimStatus, "CLAIM_STATUS">;

export type Scalar = string | number | boolean | null;
export type Metadata = Record<string, Scalar>;

interface Enums {
  verdict: Verdict;
  basis: Basis;
  stopReason: StopReason;
}
const ENUM_PREFIX = /^(VERDICT|BASIS|STOP_REASON|CLAIM_STATUS)_/;
const ENUM_FIELDS = new Set(["verdict", "basis", "stopReason", "status"]);

type PlainField<K, V> = K extends keyof Enums
  ? Enums[K]
  : K extends "metadata"
    ? Metadata
    : K extends "triple" | "sense"
      ? V
      : [V] extends [wire.ClaimStatus]
        ? ClaimStatus
        : Plain<NonNullable<V>>;

export type Plain<T> = T extends (infer Item)[]
  ? Plain<Item>[]
  : T extends object
    ? { [K in keyof T]: PlainField<K, T[K]> }
    : T;

export function toPlain<T>(message: T): Plain<NonNullable<T>>;
export function toPlain(message: unknown): unknown {
  if (Array.isArray(message)) return message.map(toPlain);
  if (typeof message !== "object" || message === null) return message;
  const fields = Object.entries(message).map(([name, value]) => {
    if (name === "metadata") return [name, JSON.parse(value || "{}")];
    if (ENUM_FIELDS.has(name)) return [name, value.replace(ENUM_PREFIX, "").toLowerCase().replaceAll("_", " ")];
    return [name, toPlain(value)];
  });
  return Object.fromEntries(fields);
}

/** The claims of a checked text, with the parts that assert nothing and the counts by status. */
export type CheckResult = CheckedClaim[] & { nonClaims: NonClaim[]; summary: CheckSummary };
/** The proved answers to a question. If there is none, `evidence` has the nearest premises. */
export type FindResult = Match[] & { evidence: Evidence[] };

export type Analysis = Plain<wire.Analysis>;
export type Answer = Plain<wire.Answer>;
export type CheckedClaim = Plain<wire.CheckedClaim>;
export type CheckSummary = Plain<wire.CheckSummary>;
export type Choice = Plain<wire.Choice>;
export type Clause = Plain<wire.Clause>;
export type Conflict = Plain<wire.Conflict>;
export type Evidence = Plain<wire.Evidence>;
export type Match = Plain<wire.Match>;
export type NonClaim = Plain<wire.NonClaim>;
export type Premise = Plain<wire.Premise>;
export type Proof = Plain<wire.Proof>;
export type Report = Plain<wire.Report>;
export type Source = Plain<wire.Source>;
export type Stats = Plain<wire.Stats>;
export type Step = Plain<wire.Step>;
