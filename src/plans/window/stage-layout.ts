// A run's window: the view above the commands, and the agents beside them.
import type { Layout } from "../../../panes/layout.js";
import { presetLayout } from "../../../panes/layout-presets.js";

type Part = Layout<string> | undefined;

const viewShare = { across: 0.42, down: 0.55 };
const stackedPanesMax = 3;

function split(axis: "across" | "down", first: Part, second: Part): Part {
  if (!first || !second) return first ?? second;
  const share = viewShare[axis];
  return {
    axis,
    parts: [
      { share, layout: first },
      { share: 1 - share, layout: second },
    ],
  };
}

function stacked(names: string[]): Part {
  return names.length > 0 ? presetLayout(names.length > stackedPanesMax ? "tiled" : "even-vertical", names) : undefined;
}

export function stageLayout(view: string[], commands: string[], agents: string[]): Part {
  return split("across", split("down", stacked(view), stacked(commands)), stacked(agents));
}
