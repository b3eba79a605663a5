import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";

/** The values of `AGENTMUX_ORIGIN`, by which all that a room's agents and other panes start is found again. */
export interface Marks {
  readonly agent: string;
  readonly other: string;
}

export function marksOf(roomFolder: string): Marks {
  const room = createHash("sha256").update(realpathSync(roomFolder)).digest("hex").slice(0, 16);
  return { agent: `${room}-agent`, other: room };
}
