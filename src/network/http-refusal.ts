import type { ContentfulStatusCode } from "hono/utils/http-status";
import { Refusal } from "../shared/refusal.js";

/** A refusal that HTTP has a more telling status for than 400 or 409. */
export class HttpRefusal extends Refusal {
  constructor(
    readonly status: ContentfulStatusCode,
    message: string,
  ) {
    super(message, status === 400);
  }
}
