// Runs a worker on this machine: a new worktree, and a pane in a window that stays in the background.
import type { Occupant } from "../agents/occupants.js";
import { commitNamed } from "../checkout/worktree.js";
import type { WorkerOrder, WorkerTree } from "../room/workers/types.js";
import { workersPerWindowMax } from "../shared/limits.js";
import { freeName } from "../shared/names.js";
import { occupantOf } from "../ui/specs.js";
import type { Ui } from "../ui/ui.js";
import { startInWorktrees } from "../worktrees/placing.js";

const windowName = "workers";

/** The order is taken as allowed. `base` is looked up in `from`, a checkout of the repository. A refusal leaves nothing. */
export async function startWorkerHere(ui: Ui, order: WorkerOrder, from = order.repository): Promise<WorkerTree> {
  const { name, provider, model, repository: cwd } = order;
  const base = await commitNamed(from, order.base);
  const agent = occupantOf({ kind: "agent", name, provider, model: model ?? undefined, role: "worker", cwd }, ui.team);
  const [tree] = await startInWorktrees(ui.team, [agent], "", ([moved]) => openInBackground(ui, moved!), base);
  return { name: tree!.name, path: tree!.path, branch: tree!.branch!, base };
}

function openInBackground({ workspace, opener }: Ui, occupant: Occupant): Promise<unknown> {
  const into = workspace.windows.find(
    ({ spec, tiles }) => spec.name?.startsWith(windowName) && tiles.length < workersPerWindowMax,
  );
  const name = freeName(
    windowName,
    workspace.windows.map((window) => window.name),
  );
  const windows = [{ name, panes: [occupant.name], isBackground: true }];
  const placed = (): void => void (into && workspace.windows.includes(into) && workspace.change(into, () => {}));
  return opener.open([occupant], { windows, placed, ...(into && { into }) });
}
