import { Refusal } from "./refusal.js";

/** What a command puts to the operator before it acts. */
export interface Question {
  /** One line, such as "Merge fix into main?". */
  readonly title: string;
  /** What will happen on a yes. */
  readonly text: string;
  /** A yes counts only once the end of the text has been on the screen. */
  readonly mustBeSeenWhole?: boolean;
}

/** Resolves to whether the operator said yes. */
export type Ask = (question: Question) => Promise<boolean>;

/** Ends the command unless the operator agrees. With no terminal there is nobody to ask, and it goes on. */
export async function askFirst(ask: Ask | undefined, question: Question): Promise<void> {
  if (ask && !(await ask(question))) throw new Refusal("Nothing was done.");
}
