// Sends messages to a real CLI while a human gets in the way at seeded moments, and counts what goes wrong.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { hosts } from "./hosts.js";
import { clis, Rig, within } from "./rig.js";

const seed = Number(process.env.WAKE_SEED ?? 1);
const wakesFor = (cli) => Number(process.env.WAKES ?? (cli === "claude" || cli === "codex" ? 200 : 50));
/** How long a message may take once nothing is in its way. The baseline has no later try to wait for. */
const arrivalMsMax = { agentmux: 30_000, tmux: 2500 };

/** No CLI and no wake uses these letters, so each of them on a screen or in a request is the human's. */
const humanLetters = "бвгджзклмн";
const humanText = (round) => `ж${[...`${round + 1000}`].map((digit) => humanLetters[digit]).join("")}`;

function schedule(count) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const kinds = ["none", "draft", "picker", "dialog", "keys", "keys"];
  random();
  return Array.from({ length: count }, () => ({ kind: kinds[Math.floor(random() * kinds.length)], moment: random() }));
}

async function typeSlowly(rig, text) {
  for (const letter of text) {
    rig.type(letter);
    await sleep(12);
  }
}

/** The human's text must end up whole in the prompt, and go nowhere else. Then the human erases it. */
async function checkAndErase(rig, text, faults) {
  const isSubmitted = () =>
    rig.requests
      .slice(-4)
      .some((request) => new RegExp(`[${humanLetters}]`).test(request.text) && request.at > faults.since);
  await sleep(500);
  const isKept = await within(5000, () => rig.host.read().prompt?.includes(text) || isSubmitted());
  if (isSubmitted()) faults.add("mixed");
  else if (!isKept) faults.add("keys lost");
  await erase(rig);
}

async function erase(rig) {
  await typeSlowly(rig, "\x7f".repeat((rig.host.read().prompt?.length ?? 0) + 1));
}

const disturbances = {
  none: (_, { send }) => send(),

  async draft(rig, { send, text, moment, faults }) {
    await typeSlowly(rig, text);
    await sleep(moment * 1200);
    await send();
    await checkAndErase(rig, text, faults);
  },

  /** The keys begin shortly before the message is sent, or while its wake is in the prompt. */
  async keys(rig, { send, text, moment, faults }) {
    await Promise.all([sleep(20).then(send), sleep(moment * moment * 250).then(() => typeSlowly(rig, text))]);
    await checkAndErase(rig, text, faults);
  },

  async picker(rig, { send, moment }) {
    rig.type("/");
    await sleep(moment * 1200);
    await send();
    await sleep(500);
    await erase(rig);
  },

  /** The message comes while the dialog opens or is open. The human refuses it afterwards. */
  async dialog(rig, { send, round, moment, faults }) {
    const file = `file${round}`;
    await rig.host.send(`please make ${file}`);
    await within(30_000, () => rig.timesRead(`make ${file}`) > 0);
    await sleep(moment * 600);
    await send();
    await within(10_000, () => rig.host.read().state === "blocked" || rig.hasFile(file));
    await sleep(800);
    if (rig.hasFile(file) || rig.host.read().state !== "blocked") faults.add("dialog answered");
    else rig.type(rig.provider.keys.interrupt[0]);
  },
};

/** Whatever the last round left behind, as a human would clear it. */
async function tidy(rig) {
  for (let tries = 0; !(await rig.rests(tries === 0 ? 3000 : 1500)); tries++) {
    if (tries === 20) throw new Error(`${rig.cli} is stuck:\n${rig.host.terminal.text()}`);
    const { state, prompt } = rig.host.read();
    // A command that Codex did not know stays in its prompt, with the cursor in front.
    if (prompt) rig.type("\x05");
    if (prompt) await erase(rig);
    else if (state !== "working") rig.type(state === "blocked" ? rig.provider.keys.interrupt[0] : "\x1b");
  }
}

const cases = clis.flatMap((cli) => Object.keys(hosts).map((host) => [cli, host]));

test.each(cases)("safety %s %s", async (cli, host) => {
  const rig = await Rig.start(cli, host);
  const counts = { mixed: 0, "dialog answered": 0, "keys lost": 0, lost: 0, doubled: 0 };
  const rounds = schedule(wakesFor(cli));
  const noteOf = (round) => `note ${round} ends`;
  for (const [round, { kind, moment }] of rounds.entries()) {
    const add = (fault) => {
      counts[fault]++;
      if (host === "agentmux")
        console.error(`${cli}, round ${round}, ${kind} at ${moment.toFixed(2)}: ${fault}\n${rig.host.terminal.text()}`);
    };
    const send = () => rig.host.send(noteOf(round));
    await disturbances[kind](rig, {
      send,
      round,
      moment,
      text: humanText(round),
      faults: { add, since: performance.now() },
    });
    if (!(await within(arrivalMsMax[host], () => rig.timesRead(noteOf(round)) > 0)) && host === "agentmux") add("lost");
    await tidy(rig);
    // Past the second in which agentmux leaves a pane alone after a key, so that the next wake does meet the human.
    if (rounds[round + 1]?.kind === "keys") await sleep(1000);
  }
  const readings = rounds.map((_, round) => rig.timesRead(noteOf(round)));
  counts.lost = readings.filter((times) => times === 0).length;
  counts.doubled = rig.doubled.size;
  console.log(
    `| ${[cli, host, rounds.length, ...Object.values(counts)].join(" | ")} |  (${Object.keys(counts).join(", ")})`,
  );
  if (host === "agentmux") expect(Object.values(counts)).toEqual([0, 0, 0, 0, 0]);
});
