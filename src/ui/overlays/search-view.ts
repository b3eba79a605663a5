// Search as one types. Enter shows the chosen message in the console.
import { clamp } from "../../../panes/geometry.js";
import { type FilterInput, filtersOf } from "../../commands/search.js";
import type { Hit } from "../../room/search/search.js";
import { fullPage } from "../../shared/flow/pages.js";
import { searchCharsMax } from "../../shared/limits.js";
import { failureOf, Refusal } from "../../shared/refusal.js";
import { dayAndTime } from "../../shared/text.js";
import { Editor } from "../editor.js";
import { bold, colours, dim, inverse, type Line, plain, spread, wrap } from "../spans.js";
import type { Typing } from "../tile.js";
import type { Ui } from "../ui.js";
import type { Overlay } from "./overlays.js";
import { nameOf } from "./widgets.js";

const pageHits = 50;
const shownHitsMax = 12;
const filterWords = { from: "from", in: "channel", since: "since", until: "until", kind: "kind" } as const;
const filterWord = /(?<!\S)(?:(from|in|since|until|kind):(\S*)|has:file(?!\S))/g;
const guide = 'Words or "a phrase". Narrow with from:NAME in:CHANNEL since:2d until:2026-03-01 kind:handoff has:file';

function readQuery(typed: string): { query: string; filters: FilterInput } {
  if (typed.length > searchCharsMax) throw new Refusal(`A search takes up to ${searchCharsMax} characters.`);
  const filters: FilterInput = {};
  const query = typed.replace(filterWord, (_, name?: keyof typeof filterWords, value?: string) => {
    if (!name) filters.attachments = true;
    else if (value) filters[filterWords[name]] = value;
    return "";
  });
  return { query, filters };
}

export function typedForm(input: FilterInput & { text: string }): string {
  const words = Object.entries(filterWords).map(([word, field]) => {
    const value = input[field]?.replace(/(?<=-\d\d) /, "T").replaceAll(" ", "");
    return value && `${word}:${value}`;
  });
  return [...words, input.attachments && "has:file", input.text].filter(Boolean).join(" ");
}

function excerptLine({ excerpt, highlights }: Hit): Line {
  const spans = highlights.flatMap(([start, end], index) => [
    plain(excerpt.slice(highlights[index - 1]?.[1] ?? 0, start)),
    inverse(excerpt.slice(start, end)),
  ]);
  return [...spans, plain(excerpt.slice(highlights.at(-1)?.[1] ?? 0))];
}

export class SearchView implements Overlay {
  readonly hint = "Enter shows it · ↑ ↓ move · Esc closes";
  private readonly editor = new Editor();
  /** The hits, and the text that they were found for. */
  private found = { typed: "", hits: [] as Hit[], next: null as string | null, problem: "" };
  private chosen = 0;
  private top = 0;
  private searching: AbortController | undefined;
  /** The last search is on offer: typing replaces it. */
  private isUntouched = false;
  /** Enter came before the hits did. */
  private wantsJump = false;

  constructor(private readonly ui: Ui) {}

  get title(): string {
    const { hits, next } = this.found;
    return hits.length > 0 ? `Search · ${this.chosen + 1} of ${hits.length}${next ? "+" : ""}` : "Search";
  }

  /** With no text, the last search is there again, so that one can go through its hits. */
  open(typed: string): void {
    this.ui.overlays.open(this);
    if (typed) this.editor.replace(0, this.editor.text.length, typed);
    this.isUntouched = !typed;
    void this.find();
  }

  closed(): void {
    this.searching?.abort();
    this.searching = undefined;
    this.wantsJump = false;
  }

  scroll(rows: number): void {
    this.move(Math.sign(rows));
  }

  input(typing: Typing): void {
    if (typing.type === "key" && typing.action === "release") return;
    const key = nameOf(typing);
    const step = { Up: -1, "Ctrl-p": -1, Down: 1, "Ctrl-n": 1, Tab: 1, "Shift-Tab": -1, PageUp: -10, PageDown: 10 }[
      key
    ];
    if (key === "Enter") this.jump();
    else if (step) this.move(step);
    else {
      if (this.isUntouched && typing.text) this.editor.clear();
      this.isUntouched = false;
      this.editor.input(typing);
      if (this.editor.text !== this.found.typed || this.searching) void this.find();
    }
  }

  view({ cols, rows }: { cols: number; rows: number }): ReturnType<Overlay["view"]> {
    const { rows: typed, cursor } = this.editor.layOut(cols - 1);
    const field = (this.isUntouched ? bold : plain)(typed[cursor.y]?.text ?? "");
    const fitting = clamp((rows - 2) >> 1, 1, shownHitsMax);
    this.top = clamp(this.top, Math.max(0, this.chosen - fitting + 1), this.chosen);
    const shown = this.found.hits.slice(this.top, this.top + fitting);
    const hits = shown.flatMap((hit, row) => this.hitLines(hit, this.top + row === this.chosen, cols));
    const lines = [[field], [dim("─".repeat(cols))], ...(hits.length > 0 ? hits : wrap(this.notice(), cols))];
    return { lines, cursor: { x: cursor.x, y: 0 } };
  }

  private notice(): Line {
    const { problem, typed } = this.found;
    return [problem ? plain(problem, colours.red) : dim(typed.trim() ? "No message matches." : guide)];
  }

  private hitLines(hit: Hit, isChosen: boolean, cols: number): Line[] {
    const { id, at, from, channel, thread } = hit;
    const bar = isChosen ? bold("▌ ", colours.green) : plain("  ");
    const place = `${channel === "general" ? "" : ` in ${this.ui.channels.labelOf({ name: channel })}`}${thread ? ", in a thread" : ""}`;
    const heading = spread([bar, this.ui.roster.named(from), dim(place)], [dim(`${dayAndTime(at)} #${id}`)], cols);
    return [heading, [bar, ...excerptLine(hit)]];
  }

  private move(step: number): void {
    const { hits, next } = this.found;
    this.chosen = clamp(this.chosen + step, 0, Math.max(0, hits.length - 1));
    if (next && !this.searching && this.chosen >= hits.length - shownHitsMax) void this.find(next);
  }

  private jump(): void {
    this.wantsJump = this.editor.text !== this.found.typed;
    const hit = this.found.hits[this.chosen];
    if (this.wantsJump || !hit) return;
    this.ui.overlays.close(this);
    this.ui.keyboard.runBound(`goto ${hit.id}`, this.ui.latestViewer);
  }

  private async find(cursor?: string): Promise<void> {
    this.searching?.abort();
    const searching = new AbortController();
    this.searching = searching;
    // Of a burst of keys, only the last is searched for.
    await new Promise(setImmediate);
    const typed = this.editor.text;
    const page = await this.page(typed, cursor, searching.signal).then(
      ({ messages, next }) => ({ hits: messages, next, problem: "" }),
      (error) => ({ hits: [], next: null, problem: failureOf(error).message }),
    );
    if (searching.signal.aborted) return;
    this.searching = undefined;
    const hits = cursor ? [...this.found.hits, ...page.hits] : page.hits;
    const wasChosen = typed === this.found.typed ? this.found.hits[this.chosen]?.id : undefined;
    this.chosen = Math.max(
      0,
      hits.findIndex(({ id }) => id === wasChosen),
    );
    this.found = { ...page, typed, hits };
    if (this.wantsJump) this.jump();
    this.ui.overlays.changed();
  }

  private async page(typed: string, cursor: string | undefined, signal: AbortSignal) {
    if (signal.aborted || !typed.trim()) return { messages: [], next: null };
    const { room, operator } = this.ui.team.site;
    const { query, filters } = readQuery(typed);
    const scope = filtersOf(operator.id, filters);
    // The last word may be only half typed.
    const open = /[\p{L}\p{N}]$/u.test(query) ? `${query}*` : query;
    return fullPage({ limit: pageHits, cursor }, signal, (rest) => room.search({ ...scope, query: open, ...rest }));
  }
}
