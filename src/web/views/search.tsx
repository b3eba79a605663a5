import { useSignal } from "@preact/signals";
import { Search, SearchX } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Hit } from "../../room/search/search.js";
import { Avatar } from "../parts/avatar.js";
import { Button, Empty, Problem } from "../parts/controls.js";
import { withoutMarks } from "../parts/markdown.js";
import { Time } from "../parts/time.js";
import { Scroll, View } from "../parts/view.js";
import { call } from "../state/api.js";
import { channels, keyOf, labelOf, members } from "../state/room.js";
import { href, replace, route } from "../state/route.js";

/** The room is asked once the typing pauses this long. */
const pauseMs = 150;

interface Found {
  readonly messages: readonly Hit[];
  readonly next: string | null;
}

function HitRow({ hit: { id, from, channel, at, thread, excerpt, highlights } }: { hit: Hit }) {
  const parts = highlights.flatMap(([start, end], index) => [
    withoutMarks(excerpt.slice(highlights[index - 1]?.[1] ?? 0, start)),
    <mark key={start}>{excerpt.slice(start, end)}</mark>,
  ]);
  return (
    <li>
      <a class="card row hit" href={href("channel", keyOf(channel), { at: id, thread })}>
        <Avatar name={from} />
        <div class="wide">
          <b>{from}</b>{" "}
          <small>
            in {labelOf(channel)} · <Time at={at} hasDay />
          </small>
          <p>{[...parts, withoutMarks(excerpt.slice(highlights.at(-1)?.[1] ?? 0))]}</p>
        </div>
      </a>
    </li>
  );
}

function Filter({ name, all, choices }: { name: string; all: string; choices: readonly string[][] }) {
  return (
    <select name={name} aria-label={name} value={route.value.params.get(name) ?? ""}>
      {[["", all], ...choices].map(([value, label]) => (
        <option key={value} value={value}>
          {label ?? value}
        </option>
      ))}
    </select>
  );
}

function useSearch(params: URLSearchParams) {
  const found = useSignal<Found | undefined>();
  const problem = useSignal<string | undefined>();
  const running = useRef(new AbortController());

  async function load(earlier?: Found): Promise<void> {
    const { signal } = running.current;
    const input = { ...Object.fromEntries(params), cursor: earlier?.next };
    try {
      const page = params.size > 0 ? await call<Found>("search", input, { signal }) : undefined;
      if (signal.aborted || (earlier && earlier !== found.value)) return;
      found.value = page && { ...page, messages: [...(earlier?.messages ?? []), ...page.messages] };
      problem.value = undefined;
    } catch (error) {
      if (!signal.aborted) problem.value = (error as Error).message;
    }
  }

  useEffect(() => {
    running.current = new AbortController();
    const timer = setTimeout(load, pauseMs);
    return () => {
      clearTimeout(timer);
      running.current.abort();
    };
  }, [`${params}`]);
  return { found: found.value, problem: problem.value, more: () => load(found.value) };
}

export function SearchView() {
  const { params } = route.value;
  const { found, problem, more } = useSearch(params);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    const box = form.current!.querySelector("input")!;
    if (box !== document.activeElement) box.value = params.get("text") ?? "";
  }, [params]);
  useLayoutEffect(() => form.current!.querySelector("input")!.focus(), []);
  // In the address, so that Back from a match leads to the same list.
  function changed(): void {
    const filled = [...new FormData(form.current!)].map(([name, value]) => [name, `${value}`.trim()]);
    replace(href("search", "", Object.fromEntries(filled)));
  }
  return (
    <View title="Search" icon={Search}>
      <form ref={form} class="filters" onInput={changed} onSubmit={(event) => event.preventDefault()}>
        <input
          type="search"
          name="text"
          aria-label="Words to find"
          placeholder='Words, or a "phrase"'
          autocomplete="off"
        />
        <Filter name="from" all="Anyone" choices={members.value.map(({ name }) => [name])} />
        <Filter
          name="channel"
          all="Anywhere"
          choices={channels.value.map(({ name }) => [keyOf(name), labelOf(name)])}
        />
        <Filter
          name="since"
          all="Any time"
          choices={[
            ["1d", "The last day"],
            ["7d", "The last week"],
            ["30d", "The last month"],
          ]}
        />
      </form>
      <Problem text={problem} />
      {!found && <Empty icon={Search} title="Search every message that you may read" />}
      {found?.messages.length === 0 && !found.next && <Empty icon={SearchX} title="Nothing matches" />}
      {!!(found?.messages.length || found?.next) && (
        <Scroll label="Matches" kind="page">
          <ul class="cards">
            {found.messages.map((hit) => (
              <HitRow key={hit.id} hit={hit} />
            ))}
          </ul>
          {found.next && <Button label="Show older matches" onClick={more} />}
        </Scroll>
      )}
    </View>
  );
}
