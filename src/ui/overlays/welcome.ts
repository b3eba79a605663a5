// What `agentmux` alone shows in a new room.
import type { Provider } from "../../../providers/provider.js";
import { bold, colours, dim, type Line, outputLines, plain, wrap } from "../spans.js";
import { keyFor } from "../status-line.js";
import type { Ui } from "../ui.js";
import type { Overlay } from "./overlays.js";
import { listOverlay, nameOf } from "./widgets.js";

interface WelcomeOptions {
  readonly found: readonly Provider[];
  readonly missing: readonly Provider[];
  start(providers: readonly Provider[]): void;
  demo(): void;
}

const title = "Welcome to agentmux";

export function welcomeOverlay(ui: Ui, { found, missing, start, demo }: WelcomeOptions): Overlay {
  const keys = dim(`${keyFor(ui, "keys")} lists the keys. ${keyFor(ui, "detach")} leaves, and the room goes on.`);
  if (found.length === 0) {
    const installs = missing.map(({ title, install }) => `${title.padEnd(12)}  ${install}`).join("\n");
    return {
      title,
      isLasting: true,
      hint: "d demo · Esc a shell",
      input: (typing) => nameOf(typing) === "d" && demo(),
      view: ({ cols }) => ({
        lines: [
          ...wrap(
            [
              plain("No agent CLI is on your PATH. Press "),
              bold("d"),
              plain(" for a demo that needs none, or install one:\n"),
            ],
            cols,
          ),
          ...outputLines(installs, cols),
          ...wrap([plain("\n"), keys], cols),
        ],
      }),
    };
  }
  const chosen = new Set(found);
  const item = (provider: Provider): Line => [
    chosen.has(provider) ? plain("[x] ", colours.green) : dim("[ ] "),
    bold(provider.name.padEnd(12)),
    dim(provider.title),
  ];
  return listOverlay({
    title,
    isLasting: true,
    hint: "Enter starts · Space picks · d demo · Esc a shell",
    heading: (cols) =>
      wrap([keys, plain("\n\nFound these agent CLIs. Press "), bold("Enter"), plain(" to start them here.\n")], cols),
    items: () => found.map(item),
    key(name, index) {
      if (name === "Space" && !chosen.delete(found[index]!)) chosen.add(found[index]!);
      if (name === "Enter") start(found.filter((provider) => chosen.has(provider)));
      if (name === "d") demo();
      return name === "Space";
    },
  });
}
