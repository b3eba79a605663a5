// Who may write, and the operator's ways to change that.
import { Wand } from "lucide-preact";
import { Button } from "../parts/controls.js";
import { askForm } from "../parts/form.js";
import { call } from "../state/api.js";
import { members } from "../state/room.js";
import { may, me } from "../state/session.js";
import { act } from "../state/toasts.js";

const namesThat = (stick: "holds" | "waits"): string[] =>
  members.value.filter((member) => member.stick === stick).map(({ name }) => name);

function handOver(): void {
  const writers = members.value.filter(
    ({ name, kind, presence }) => name !== me.value.name && kind !== "outside" && presence === "here",
  );
  const fields = [
    {
      name: "to",
      label: "To",
      choices: [...writers.map(({ name }) => name), ["", "Whoever has waited longest"]],
      value: namesThat("waits")[0],
    },
    { name: "status", label: "What is done", kind: "lines" },
    { name: "next_action", label: "What to do next", kind: "lines" },
  ] as const;
  const usual = { status: `${me.value.name} hands you the stick.`, next_action: "Go on with your task." };
  askForm("Hand over the stick", { verb: "Hand over", fields }, (values) =>
    call("stick pass", { ...usual, ...values }),
  );
}

export function Sticks() {
  const [holders, waiters] = [namesThat("holds"), namesThat("waits")];
  const isMine = holders.includes(me.value.name);
  const held = holders.length > 1 ? "hold sticks" : "holds the stick";
  return (
    <section class="stick" aria-label="The stick">
      <p>
        <Wand />
        <span>
          {holders.length === 0 ? "The stick is free" : `${holders.join(", ")} ${held}`}
          {waiters.length > 0 && <small>Waiting: {waiters.join(", ")}</small>}
        </span>
      </p>
      <div class="row">
        {may("stick take") && !isMine && <Button label="Take" onClick={() => act("stick take")} />}
        {(may("stick take") || isMine) && <Button label="Hand over" onClick={handOver} />}
      </div>
    </section>
  );
}
