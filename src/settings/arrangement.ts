// A window in one line of text: `claude / codex | console 30%`, or `tiled: a b c d`, or names alone.
import type { Axis, Layout } from "../../panes/layout.js";
import { type LayoutPreset, layoutPresets } from "../../panes/layout-presets.js";
import { panesMax } from "../shared/limits.js";
import { bareName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import type { WindowSpec } from "../ui/specs.js";

type Arrangement = Pick<WindowSpec, "panes" | "preset" | "layout">;

interface Sized {
  readonly layout: Layout<string>;
  readonly percent?: number | undefined;
}

const marks: Readonly<Record<Axis, string>> = { across: "|", down: "/" };
const isName = (token: string): boolean => /^[\p{L}\p{M}\p{N}_-]+$/u.test(token);
const example = 'as in "claude / codex | console 30%"';

export function parseArrangement(text: string): Arrangement {
  const [, presetName, rest = ""] = /^(?:([^:]*):)?(.*)$/s.exec(bareName(text))!;
  const tokens: string[] = rest.match(/[\d.]+\s*%|[\p{L}\p{M}\p{N}_-]+|[^\s,]/gu) ?? [];
  if (tokens.filter((token) => token === "(").length > panesMax) throw new Refusal("a window has too many brackets");
  const panes = tokens.filter(isName);
  if (panes.length === 0) throw new Refusal(`a window needs a pane, ${example}`);
  const isList = panes.length === tokens.length;
  if (presetName === undefined) return isList ? { panes } : { panes, layout: treeOf(tokens) };
  const preset = presetNamed(presetName.trim());
  if (!isList) throw new Refusal(`only names can follow a preset, as in "${preset}: claude codex"`);
  return { panes, preset };
}

function presetNamed(name: string): LayoutPreset {
  const preset = layoutPresets.find((each) => each === name.replaceAll("_", "-"));
  if (preset) return preset;
  const advice = suggestion(name, layoutPresets);
  throw new Refusal(`${quoted(name)} is no preset, and an agent's provider belongs in [agents.NAME]. ${advice}`);
}

/** Uses the tokens up. `/` binds more tightly than `|`. */
function treeOf(tokens: string[]): Layout<string> {
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  const expected = (wanted: string): Refusal =>
    new Refusal(`${wanted} must come ${tokens[0] ? `before ${quoted(tokens[0])}` : "at the end"}, ${example}`);
  const row = (): Sized => split("across", () => split("down", part));
  const split = (axis: Axis, next: () => Sized): Sized => {
    const parts = [next()];
    while (take(marks[axis])) parts.push(next());
    return parts.length === 1 ? parts[0]! : { layout: { axis, parts: shared(parts) } };
  };
  const part = (): Sized => {
    let inner: Sized;
    if (take("(")) {
      inner = row();
      if (!take(")")) throw expected("| or / or )");
    } else if (isName(tokens[0] ?? "")) inner = { layout: { item: tokens.shift()! } };
    else throw expected("a pane's name");
    return tokens[0]?.endsWith("%") ? { ...inner, percent: Number.parseFloat(tokens.shift()!) } : inner;
  };
  const { layout } = row();
  if (tokens.length > 0) throw expected("| or /");
  return layout;
}

/** Parts without a size share what the others leave. */
function shared(parts: readonly Sized[]): { share: number; layout: Layout<string> }[] {
  const given = parts.reduce((total, { percent = 0 }) => total + percent, 0);
  const unsized = parts.filter(({ percent }) => percent === undefined).length;
  const percents = parts.map(({ percent }) => percent ?? (100 - given) / unsized);
  if (given > 100.001 || !percents.every((percent) => percent > 0))
    throw new Refusal("the sizes in one row or column must each be above 0%, and fit in 100%");
  return parts.map(({ layout }, at) => ({ share: percents[at]! / (unsized > 0 ? 100 : given), layout }));
}

export function arrangementText({ panes, preset, layout }: Arrangement): string {
  return layout ? treeText(layout) : (preset ? `${preset}: ` : "") + panes.join(" ");
}

/** The largest part takes what the others leave, so that rounding cannot bring the sum over 100. */
function treeText(layout: Layout<string>): string {
  if ("item" in layout) return layout.item;
  const total = layout.parts.reduce((sum, { share }) => sum + share, 0);
  const precision = layout.parts.length > 8 ? 10 : 1;
  const percents = layout.parts.map(
    ({ share }) => Math.max(1, Math.round((100 * precision * share) / total)) / precision,
  );
  const isEven = new Set(percents).size === 1;
  const largest = percents.indexOf(Math.max(...percents));
  const texts = layout.parts.map(({ layout: inner }, at) => {
    const text = "item" in inner ? inner.item : `(${treeText(inner)})`;
    return isEven || at === largest ? text : `${text} ${percents[at]}%`;
  });
  return texts.join(` ${marks[layout.axis]} `);
}
