// A question for the operator: yes or no, or whose work to take from a race.
import { lastRaceIn } from "../board.js";
import { allChanges } from "../changes.js";
import type { Result } from "../entries.js";
import type { Job } from "../job.js";
import type { AskStep } from "../plan.js";
import { filled } from "../prompts.js";

/** No agent can have this name. */
const nobody = "none of them";

export async function askStep(job: Job, { question, picks }: AskStep): Promise<Result> {
  const { board, site } = job;
  const text = filled(question, board, job.step);
  if (!picks) {
    const { choice, text: why } = await job.ask(() => ({ text, choices: ["yes", "no"] }));
    const summary = `you said ${choice}`;
    return {
      outcome: choice === "yes" ? "success" : "failure",
      summary,
      output: why ?? `The operator said ${choice}.`,
    };
  }
  const lanes = lastRaceIn(board);
  const places = board.setup.places.filter((place) => lanes.some(({ agent }) => agent === place.agent));
  const choices = [...lanes.map(({ agent }) => agent!), nobody];
  const { choice, text: why } = await job.ask(async () => ({
    text,
    choices,
    changes: await allChanges(site, board, places),
  }));
  const lane = lanes.find(({ agent }) => agent === choice);
  const summary = `you picked ${choice}${lane && !lane.isSuccess ? ", whose work had failed" : ""}`;
  return {
    outcome: lane?.isSuccess ? "success" : "failure",
    summary,
    output: why ?? `The operator picked ${choice}.`,
    picked: lane?.agent ?? undefined,
  };
}
