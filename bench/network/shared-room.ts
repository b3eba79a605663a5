// A room that is shared on the loopback, and members that follow it as a browser does: a stream that ends is resumed.
import { Agent } from "node:https";
import { onTestFinished } from "vitest";
import { bearer, open, openRoom, send, visitor } from "../../test/network/visitors.js";

export async function sharedRoom() {
  const { world, run, pid } = await openRoom();
  const { url } = await run("share", { address: "127.0.0.1" });
  const ca = /-----BEGIN CERTIFICATE.*/s.exec(world.read("home/.local/share/agentmux/rooms/r/tls.pem"))[0];
  const agent = new Agent({ ca, keepAlive: true });
  let isOver = false;
  onTestFinished(() => {
    isOver = true;
    agent.destroy();
  });

  const member = async (name) => {
    const { ticket } = (await send((await run("invite")).link, { agent, body: { name } })).json;
    const caller = visitor(url, bearer(ticket), { agent });
    // A message starts with the time when it was sent.
    const say = async (chars = 200) =>
      (await caller.run("say", { text: `${performance.now()} `.padEnd(chars, "word ") })).id;
    const own = { say, heard: [], delays: [], resumes: 0, response: undefined, cut: () => own.response.destroy() };
    let lastId = 0;
    const follow = async () => {
      own.response = await open(`${url}/api/stream?after=${lastId}`, { agent, headers: bearer(ticket) });
      let rest = "";
      own.response.setEncoding("utf8").on("data", (chunk) => {
        const blocks = (rest + chunk).split("\n\n");
        rest = blocks.pop();
        // Parsing each event for each member would make this process the slower end.
        for (const block of blocks) {
          lastId = Number(/^id: (\d+)/.exec(block)?.[1] ?? lastId);
          const [, id, sentAt] = /"type":"message".*?"message":(\d+).*?"text":"([\d.]+)/.exec(block) ?? [];
          if (!id) continue;
          own.heard.push(Number(id));
          own.delays.push(performance.now() - sentAt);
        }
      });
      own.response.on("error", () => {}).on("close", () => isOver || resume());
    };
    const resume = () => {
      own.resumes++;
      return follow().catch((error) => isOver || Promise.reject(error));
    };
    await follow();
    return own;
  };
  return { pid, member };
}
