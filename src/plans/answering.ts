// The operator's answer to a run's question.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "../shared/refusal.js";
import type { Env } from "../shared/socket/protocol.js";
import { plainText, quoted, suggestion } from "../shared/text.js";
import { askingSteps, type Step } from "./board.js";
import { placeFor } from "./next.js";
import type { Runner } from "./runner.js";

/** Answers the oldest question. An edit with no text opens the operator's editor first. */
export async function answer(
  runner: Runner,
  spelling: string,
  given: string | undefined,
): Promise<{ step: string; choice: string }> {
  const [step] = askingSteps(runner.board);
  if (!step) throw new Refusal(`Run ${runner.setup.id} has no question open. See: runs show ${runner.setup.id}`);
  const { choices } = step.asking!;
  const word = spelling.toLowerCase();
  const choice = choices.find((each) => each === word) ?? choices.find((each) => each.startsWith(`${word} `));
  if (!choice) throw new Refusal(`${quoted(spelling)} is no answer here. ${suggestion(word, choices)}`, true);
  const isGate = step.definition.kind !== "ask";
  if (isGate && choice !== "edit" && given !== undefined) throw new Refusal("--text goes with edit.", true);
  const raw = given ?? (isGate && choice === "edit" ? await edited(runner, step) : undefined);
  const text = raw === undefined ? undefined : plainText(raw).trim();
  if (text === "") throw new Refusal("The text is empty, so the question stays open.");
  if (askingSteps(runner.board)[0]?.number !== step.number) throw new Refusal("That question was settled meanwhile.");
  await runner.record({ type: "answered", step: step.number, choice, text });
  if (step.asking!.changes) runner.stage.bring(runner.stage.view);
  return { step: step.definition.name, choice };
}

async function edited(runner: Runner, step: Step): Promise<string> {
  if (!runner.ui.latestViewer) throw new Refusal("Give the new text with --text, or attach to edit it.", true);
  const file = join(runner.setup.scratch, `step-${step.number}.txt`);
  await writeFile(file, `${step.asking!.text}\n`);
  const env: Env = { ...runner.ui.team.site.environment.current, AGENTMUX_FILE: file };
  const { code } = await runner.stage.withCommandPane(placeFor(runner.board, step).cwd, (pane, seat) => {
    runner.stage.bring(seat, true);
    return pane.run(`${env.VISUAL || env.EDITOR || "vi"} "$AGENTMUX_FILE"`, env, runner.signal);
  });
  runner.stage.bring(runner.stage.view);
  if (code !== 0) throw new Refusal(`The editor ended with code ${code}, so the question stays open.`);
  return readFile(file, "utf8");
}
