// Rooms for the page's tests. Only the agent CLI is a fake.

import { installAgents, sum, Workshop } from "../plans/workshop.js";
import { permissionDialog } from "../support/fake-claude.js";

export async function roomWith(...names) {
  const world = new Workshop();
  const started = installAgents(world);
  await world.run("up", ...names.map((name) => `claude:${name}`), "--detach");
  return { world, started, agents: await Promise.all(names.map((name) => started(name))) };
}

const findings = `@operator The total is wrong because \`sum\` **multiplies**. I checked both callers:

- \`cart.total\` passes prices in cents
- \`invoice.lines\` is not affected

\`\`\`js
// Before
export const sum = (a, b) => a * b;
\`\`\`

| Case | Wanted | Got |
|---|--:|--:|
| 2 and 3 | 5 | 6 |`;

/** A room in mid-work, with something for every view. */
export async function busyRoom() {
  const { world, started, agents } = await roomWith("coder", "reviewer");
  const [coder, reviewer] = agents;
  const command = (agent, line) => agent.call("command", { line });

  const run = world.launch("claude:fixer", "--task", "Make sum add its two numbers.");
  const fixer = await started("fixer");
  for (const [operator, summary] of [
    ["-", "Changed the operator."],
    ["+", "Now it adds."],
  ]) {
    await fixer.woken();
    await fixer.write({ "sum.mjs": sum(operator) });
    await fixer.report(summary);
  }
  await run.ended();

  await command(coder, "channel create release --topic 'What goes out on Friday' --with everyone");
  await command(coder, "member set --description 'Knows the cart and the billing code' --tag backend");
  await command(coder, "task add --criteria 'The cart test passes' --details 'See `sum.mjs`.' Fix the cart's total");
  await command(coder, "task claim T1");
  await command(coder, "task add --needs T1 Round prices to whole cents");
  await command(coder, "task propose Drop the old invoice format");
  await world.run("say", "@coder why is the cart's total wrong?");
  await coder.woken();
  await coder.call("say", { text: findings });
  const { id } = (await world.json("history")).messages.find(({ text }) => text === findings);
  await command(reviewer, `react ${id} 👍`);
  await reviewer.call("say", { text: "Negative prices need a test too.", reply_to: id });
  await coder.call("stick_take");
  world.save(world.repo, {
    "sum.mjs": `/** Adds two prices, in cents. */\n${sum("+")}`,
    "notes.md": "Prices are cents.\n",
  });
  await coder.call("stick_pass", { to: "reviewer", status: "`sum` adds now.", next_action: "Review it." });
  await coder.call("say", { text: "The notes are drafted.", channel: "release" });
  await coder.fake.finish();
  await reviewer.woken();
  await reviewer.fake.askPermission("npm test");
  reviewer.fake.show([`\x1b[1;36mBash\x1b[0m npm test`, "", ...permissionDialog]);
  await world.run("invite", "--role", "viewer");
  return { world, coder, reviewer, findingsId: id };
}
