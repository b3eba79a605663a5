import * as z from "zod";
import { idempotencyKeyMax } from "../shared/limits.js";

export const idempotencyKey = z
  .string()
  .min(1)
  .max(idempotencyKeyMax)
  .optional()
  .meta({ description: "Sent again with this key, the call takes effect once.", value: "KEY" });
