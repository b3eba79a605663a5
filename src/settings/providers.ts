// The `[providers.NAME]` tables, by which users add an agent CLI.
import * as z from "zod";
import { customProvider } from "../../providers/custom.js";
import { builtInProviders } from "../../providers/index.js";
import type { Provider } from "../../providers/provider.js";
import type { Settings } from "./schema.js";

const words = z.array(z.string()).optional();
const texts = z.record(z.string(), z.string()).optional();
const pattern = z
  .string()
  .superRefine((source, context) => {
    try {
      new RegExp(source, "mu");
    } catch (error) {
      context.addIssue((error as Error).message);
    }
  })
  .optional();

const definition = z.strictObject({
  command: z.string().min(1).describe("The program. Required"),
  title: z.string().optional().describe("Its name in messages"),
  install: z.string().optional().describe("The command that installs it, for messages"),
  args: words.describe("Arguments for every launch"),
  env: texts.describe("Variables for every launch"),
  model_args: words.describe("Added when the agent has a model"),
  resume_args: words.describe("Added when it has a conversation to resume. Only hooks name a conversation"),
  files: texts.describe("Files to write into the agent's private folder, by name"),
  submit: z.string().min(1).optional().describe('The key that sends a prompt. Default: `"\\r"`'),
  interrupt: words.describe('The list of keys that stop a turn. Default: `["\\u001b"]`'),
  submit_pause_ms: z
    .int()
    .min(0)
    .max(5000)
    .optional()
    .describe("The wait between the wake line showing and the submit key. Default: 200"),
  hooks: z
    .strictObject({ carry_mail: z.boolean().optional(), shell_tools: words, edit_tools: words })
    .optional()
    .describe(
      "Present if the recipe sets up hooks in Claude Code's format. `carry_mail = true` if its prompt hook can add context; `shell_tools` and `edit_tools` name its tools",
    ),
  blocked: pattern.describe("Rule: a dialog is open"),
  working: pattern.describe("Rule: a turn is running"),
  limit: pattern.describe("Rule: a usage limit. Let it match the reset time too"),
  idle: pattern.describe("Rule: the prompt is empty"),
  prompt: pattern.describe("Rule: the prompt with anything in it. Its first group is the text"),
  rows: z
    .int()
    .min(1)
    .max(500)
    .optional()
    .describe("How many rows the rules see, up from the last one in use. Default: 12"),
  cursor_in_prompt: z
    .boolean()
    .optional()
    .describe("`idle` and `prompt` must match at the cursor's row. Default: `true`"),
});

const name = z
  .string()
  .toLowerCase()
  .regex(/^[a-z][a-z0-9_-]{0,27}$/, "a provider's name has up to 28 letters, digits, - and _")
  .refine(
    (own) => !builtInProviders.some((provider) => provider.name === own),
    "that provider is built in. Choose another name",
  );

export const providerDefinitions = z.record(name, definition).default({});

export function providersWith({ providers, paths }: Pick<Settings, "providers" | "paths">): Provider[] {
  const all = [...builtInProviders, ...Object.entries(providers).map(([own, each]) => customProvider(own, each))];
  return all.map((provider) =>
    Object.hasOwn(paths, provider.name) ? { ...provider, programs: [paths[provider.name]!] } : provider,
  );
}
