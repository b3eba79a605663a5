// What the two scripted agents do, in place of a model.

export const startingFiles = {
  "greet.js": "export function greet(name) {\n  throw new Error('not written yet');\n}\n",
  "greet.test.js": `import assert from 'node:assert';
import test from 'node:test';
import { greet } from './greet.js';

test('greets by name', () => assert.equal(greet('Ada'), 'Hello, Ada!'));
`,
  "package.json": '{ "type": "module" }\n',
};

export const approval = "Approved";

// biome-ignore lint/suspicious/noTemplateCurlyInString: this is the text of a file.
const greeting = "export function greet(name) {\n  return `Hello, ${name}!`;\n}\n";

export interface Mail {
  readonly id: number;
  readonly from: string;
  readonly isHandoff: boolean;
  readonly text: string;
}

/** An agent's tools. Each is the real thing, and shows in its pane. */
export interface Hands {
  call(tool: string, input?: Record<string, unknown>): Promise<Record<string, unknown>>;
  read(path: string): Promise<string>;
  write(path: string, text: string): Promise<void>;
  runTests(): Promise<{ passed: number; failed: number }>;
}

type Part = (mail: Mail, hands: Hands) => Promise<unknown>;

function smallTalk({ from, id }: Mail, hands: Hands, suggestion: string): Promise<unknown> {
  if (from !== "operator") return Promise.resolve();
  const text = `I got your message. I am a script with no model behind me, so I know one job only. ${suggestion}`;
  return hands.call("say", { text, reply_to: id });
}

/** In a run, the writer gets it wrong once and claims otherwise, and the reviewer objects once. */
async function writeForRun({ text }: Mail, hands: Hands): Promise<unknown> {
  const [code, summary] = text.includes("doc comment")
    ? [`/** Greets someone by name. */\n${greeting}`, "Added the comment."]
    : text.includes("✗ greets by name")
      ? [greeting, "The test wants Hello. Corrected."]
      : [greeting.replace("Hello", "Hi"), "Wrote greet(name). It surely works."];
  await hands.write("greet.js", code);
  return hands.call("report", { summary });
}

async function reviewForRun(hands: Hands): Promise<unknown> {
  const failed = !(await hands.read("greet.js")).startsWith("/**");
  return hands.call("report", { summary: failed ? "greet() needs a doc comment." : "Clear, and tested.", failed });
}

const isStep = ({ from, text }: Mail): boolean => from === "agentmux" && text.startsWith("The operator started run");

const writer: Part = async (mail, hands) => {
  if (isStep(mail)) return writeForRun(mail, hands);
  const isAsked = /greet/i.test(mail.text) || mail.isHandoff || mail.from === "agentmux";
  if (!isAsked) return smallTalk(mail, hands, 'Ask me to "add a greeting".');
  if ((await hands.call("stick_take")).state !== "granted") return undefined;
  await hands.write("greet.js", greeting);
  const { passed, failed } = await hands.runTests();
  const status = `Wrote greet(name). Tests: ${passed} passed, ${failed} failed.`;
  return hands.call("stick_pass", {
    to: "reviewer",
    status,
    next_action: "Review it and tell the operator.",
    artifacts: ["greet.js"],
  });
};

const reviewer: Part = async (mail, hands) => {
  if (isStep(mail)) return reviewForRun(hands);
  if (!mail.isHandoff && !/review/i.test(mail.text.replaceAll("@reviewer", "")))
    return smallTalk(mail, hands, 'Ask me to "review".');
  await hands.read("greet.js");
  const { passed, failed } = await hands.runTests();
  const verdict =
    failed === 0 && passed > 0 ? `${approval}: greet() greets by name.` : "Not yet: greet() fails its test.";
  return hands.call("say", { text: `@operator ${verdict} Tests: ${passed} passed, ${failed} failed.` });
};

export const parts: Record<string, Part> = { writer, reviewer };
