import { BellDot, CircleCheck } from "lucide-preact";
import { Avatar } from "../parts/avatar.js";
import { Button, Empty } from "../parts/controls.js";
import { Time } from "../parts/time.js";
import { Scroll, View } from "../parts/view.js";
import { memberNamed, members, needs } from "../state/room.js";
import { go, href } from "../state/route.js";
import { act } from "../state/toasts.js";
import type { Need } from "../state/types.js";

const wake = { label: "Wake", command: "wake" };
const remedies: Partial<Record<Need["kind"], typeof wake>> = {
  limit: wake,
  failed: wake,
  unknown: wake,
  brake: { label: "Resume", command: "resume" },
};

function NeedCard({ need: { pane, kind, text, since } }: { need: Need }) {
  const remedy = remedies[kind];
  const holdsUp = memberNamed(pane)?.stick === "holds" && members.value.some(({ stick }) => stick === "waits");
  return (
    <li class="card row">
      <Avatar name={pane} hasDot />
      <div class="wide">
        <p>
          <b>{pane}</b> {text}
        </p>
        <small>
          Since <Time at={since} hasDay />
          {kind === "dialog" && ". Answer it in the terminal."}
        </small>
      </div>
      {remedy && <Button label={remedy.label} isPrimary onClick={() => act(remedy.command, { agent: pane })} />}
      {holdsUp && <Button label="Pass the stick on" onClick={() => act("stick next", { holder: pane })} />}
      {kind === "run" ? (
        <Button label="See the run" onClick={() => go(href("runs"))} />
      ) : (
        <Button label="See the pane" onClick={() => go(href("panes", pane))} />
      )}
    </li>
  );
}

export function AttentionView() {
  return (
    <View title="Needs you" icon={BellDot} note="The longest wait first">
      {needs.value.length === 0 ? (
        <Empty icon={CircleCheck} title="Nobody needs you">
          An agent shows up here when it asks something, meets a limit or exits.
        </Empty>
      ) : (
        <Scroll label="Those who wait" kind="page">
          <ul class="cards">
            {needs.value.map((need) => (
              <NeedCard key={need.pane} need={need} />
            ))}
          </ul>
        </Scroll>
      )}
    </View>
  );
}
