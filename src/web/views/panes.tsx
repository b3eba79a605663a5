import { Eye, EyeOff, OctagonPause, SquareTerminal } from "lucide-preact";
import { stateTones } from "../parts/avatar.js";
import { Button, Empty, Tag } from "../parts/controls.js";
import { Screen } from "../parts/screen.js";
import { View } from "../parts/view.js";
import { panes } from "../state/room.js";
import { href, route } from "../state/route.js";
import { may } from "../state/session.js";
import { act } from "../state/toasts.js";

export function PanesView() {
  const { item } = route.value;
  const pane = item ? panes.value.find(({ name }) => name === item) : panes.value[0];
  const actions = pane && (
    <>
      {pane.provider && pane.state === "working" && may("interrupt") && (
        <Button label="Interrupt" icon={OctagonPause} onClick={() => act("interrupt", { agent: pane.name })} />
      )}
      {may("pane share") && (
        <Button
          label={pane.isShared ? "Stop sharing" : "Share"}
          icon={pane.isShared ? EyeOff : Eye}
          onClick={() => act(pane.isShared ? "pane unshare" : "pane share", { pane: pane.name })}
        />
      )}
    </>
  );
  return (
    <View title="Panes" icon={SquareTerminal} note="Live and read-only" actions={actions}>
      <nav class="tabs" aria-label="Panes">
        {panes.value.map(({ name, provider, state, isShared }) => (
          <a key={name} href={href("panes", name)} aria-current={name === pane?.name ? "true" : undefined}>
            {name}
            {(provider || state === "exited") && <Tag tone={stateTones[state]}>{state}</Tag>}
            {isShared && <Eye aria-label="shared" />}
          </a>
        ))}
      </nav>
      {pane ? (
        <Screen key={pane.name} pane={pane.name} />
      ) : (
        <Empty icon={SquareTerminal} title={item ? `You can see no pane ${item}` : "No pane is open"} />
      )}
    </View>
  );
}
