/** An expected "no". Its message is one line that names the cause and the way out. Anything else thrown is a bug. */
export class Refusal extends Error {
  constructor(
    message: string,
    /** A wrong use of a command exits with 2, any other refusal with 1. */
    readonly isUsage = false,
  ) {
    super(message);
  }
}

/** An error on its way across a thread or a socket. */
export interface Failure {
  readonly message: string;
  readonly kind: "usage" | "refused" | "bug";
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return { message: error.message, kind: error.isUsage ? "usage" : "refused" };
  return { message: error instanceof Error ? error.message : String(error), kind: "bug" };
}

export function errorOf({ message, kind }: Failure): Error {
  return kind === "bug" ? new Error(message) : new Refusal(message, kind === "usage");
}
