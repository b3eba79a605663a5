// The first screen of a room that was started with no agents: pick some, see the demo, or keep the shell.
import type { Provider } from "../../providers/provider.js";
import { offerInstall } from "../agents/installer.js";
import { programOf } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { welcomeOverlay } from "../ui/overlays/welcome.js";
import type { Ui } from "../ui/ui.js";
import type { Server } from "./server.js";

export function welcome(server: Server, shell: Seat, cwd: string): void {
  const { team, ui } = server;
  const { providers, environment } = team.site;
  const found = providers.filter((provider) => programOf(provider, environment.current.PATH ?? ""));
  const start = async (chosen: readonly Provider[]): Promise<void> => {
    const agents: string[] = [];
    for (const provider of chosen) {
      if (await offerInstall(provider, process.env, (question) => ui.dialogs.ask(question))) agents.push(provider.name);
    }
    if (agents.length === 0) throw new Refusal("Pick an agent with Space, or press Esc for a shell.");
    await ui.opener.open(team.occupantsFor({ agents }, cwd));
    ui.overlays.close();
    await team.remove(shell);
    focusConsole(ui);
  };
  ui.workspace.focus(ui.workspace.tileFor(shell.name));
  ui.overlays.open(
    welcomeOverlay(ui, {
      found,
      missing: providers.filter((provider) => !found.includes(provider) && provider.testedVersion),
      start: (chosen) => void start(chosen).catch((error) => ui.tell(failureOf(error).message, true)),
      demo() {
        if (ui.latestViewer) ui.detach(ui.latestViewer, { next: ["demo"] });
        void server.stop();
      },
    }),
  );
}

function focusConsole({ workspace }: Ui): void {
  const console = workspace.window.tiles.find(({ seat }) => !seat);
  if (console) workspace.focus(console);
}
