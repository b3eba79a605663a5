import { FileDiff, RefreshCw } from "lucide-preact";
import type { Turn } from "../../room/types.js";
import { pageTurnsMax } from "../../shared/limits.js";
import { namedPaths } from "../../shared/texts/file-lists.js";
import { HandoffCard } from "../conversation/body.js";
import { Avatar } from "../parts/avatar.js";
import { Button, Empty, Problem, Tag } from "../parts/controls.js";
import { Patch } from "../parts/patch.js";
import { Time } from "../parts/time.js";
import { Split, View } from "../parts/view.js";
import { call } from "../state/api.js";
import { useQuery } from "../state/query.js";
import { href, route } from "../state/route.js";

const changedBy = /^(granted|turn-ended|undid|flagged|panes)$/;

function TurnRow({ turn: { turn, holder, files, startedAt, endedAt }, isCurrent }: { turn: Turn; isCurrent: boolean }) {
  const paths = files.map(({ path }) => path);
  return (
    <a href={href("turns", turn)} aria-current={isCurrent ? "true" : undefined}>
      <span class="row">
        {holder && <Avatar name={holder} />}
        <b>Turn {turn}</b>
        <span class="grow">{holder ?? "nobody"}</span>
        <small>{endedAt ? <Time at={startedAt} hasDay /> : <Tag tone="busy">open</Tag>}</small>
      </span>
      <small class="grow">{namedPaths(paths, paths.length, 3) || "No changes"}</small>
    </a>
  );
}

/** `turn` is absent for one that is too old for the list. */
function Changes({ number, turn, onRefresh }: { number: string; turn: Turn | undefined; onRefresh: () => void }) {
  const diff = useQuery(() => call<{ patch: string }>("diff", { turn: number }), changedBy, number);
  const { holder, handoff, endedAt, undoes } = turn ?? {};
  return (
    <>
      <div class="row">
        <h2 class="wide">
          Turn {number}
          {turn && (holder ? `, held by ${holder}` : ", between two holders")}
        </h2>
        {undoes && <Tag>undid turn {undoes}</Tag>}
        {endedAt === null && <Button label="Refresh" icon={RefreshCw} onClick={() => [onRefresh(), diff.refresh()]} />}
      </div>
      {handoff && <HandoffCard from={holder ?? "nobody"} handoff={{ ...handoff, changed: undefined }} />}
      <Problem text={diff.error.value} />
      {diff.result.value && <Patch key={number} text={diff.result.value.patch} />}
    </>
  );
}

export function TurnsView() {
  const query = useQuery(() => call<{ turns: Turn[] }>("turns", { limit: pageTurnsMax }), changedBy);
  const turns = query.result.value?.turns.toReversed();
  const chosen = route.value.item || `${(turns?.find(({ files }) => files.length > 0) ?? turns?.[0])?.turn}`;
  const isChosen = ({ turn }: Turn): boolean => `${turn}` === chosen;
  return (
    <View title="Turns" icon={FileDiff} note="What changed while each held the stick">
      <Problem text={query.error.value} />
      {turns?.length === 0 && (
        <Empty icon={FileDiff} title="No turns yet">
          One begins when someone takes the stick.
        </Empty>
      )}
      {!!turns?.length && (
        <Split
          label="All turns"
          list={turns.map((turn) => <TurnRow key={turn.turn} turn={turn} isCurrent={isChosen(turn)} />)}
        >
          <Changes number={chosen} turn={turns.find(isChosen)} onRefresh={query.refresh} />
        </Split>
      )}
    </View>
  );
}
