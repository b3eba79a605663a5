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
  command: z.string().min(1),
  title: z.string().optional(),
  install: z.string().optional(),
  ...{ args: words, model_args: words, resume_args: words, interrupt: words, env: texts, files: texts },
  ...{ idle: pattern, prompt: pattern, working: pattern, blocked: pattern, limit: pattern },
  rows: z.int().min(1).max(500).optional(),
  cursor_in_prompt: z.boolean().optional(),
  submit: z.string().min(1).optional(),
  submit_pause_ms: z.int().min(0).max(5000).optional(),
  hooks: z.strictObject({ carry_mail: z.boolean().optional(), shell_tools: words, edit_tools: words }).optional(),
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
