/** The one error that a call throws. */

import { ClientError, Status } from "nice-grpc";

export type ErrorKind =
  | "InvalidInput"
  | "LimitExceeded"
  | "NotFound"
  | "StoreError"
  | "Busy"
  | "ModelUnavailable"
  | "Unavailable"
  | "Overloaded"
  | "DeadlineExceeded"
  | "PermissionDenied"
  | "Unauthenticated"
  | "EntailsError";

export class EntailsError extends Error {
  override name = "EntailsError";

  constructor(
    /** The name of the exception that Python would raise. */
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** For failures that gRPC reports by itself, without an `entails-error` trailer. */
const KINDS: Partial<Record<Status, ErrorKind>> = {
  [Status.UNAVAILABLE]: "Unavailable",
  [Status.DEADLINE_EXCEEDED]: "DeadlineExceeded",
  [Status.RESOURCE_EXHAUSTED]: "LimitExceeded",
  [Status.UNAUTHENTICATED]: "Unauthenticated",
  [Status.PERMISSION_DENIED]: "PermissionDenied",
};

/** `errorName` is the server's `entails-error` trailer. */
export function translateError(error: unknown, errorName: string | undefined): unknown {
  if (!(error instanceof ClientError)) return error;
  const kind = (errorName as ErrorKind | undefined) ?? KINDS[error.code] ?? "EntailsError";
  return new EntailsError(kind, error.details, { cause: error });
}
