// A patch: each file with its lines numbered and highlighted.
import { useSignal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { pageDiffLinesMax } from "../../shared/limits.js";
import { visible } from "../../shared/texts/file-lists.js";
import { type FilePatch, type Hunk, parsePatch } from "../../shared/texts/patch.js";
import { highlighted } from "./code.js";
import { Button, Tag } from "./controls.js";

const tones = { added: "good", deleted: "bad", renamed: "busy", modified: "plain" } as const;
const kinds: Record<string, string> = { "+": "added", "-": "removed", "\\": "hunk" };
const hidden = /[^\P{Cc}\t]|\p{Bidi_Control}/gu;

interface Row {
  readonly kind: string | undefined;
  readonly text: string;
  readonly before?: number | false;
  readonly after?: number | false;
}

function rowsOf({ header, oldStart, newStart, lines }: Hunk): Row[] {
  let [before, after] = [oldStart, newStart];
  const rows = lines.map((line) => ({
    kind: kinds[line[0]!],
    text: line.replace(/\r$/, ""),
    before: /^[ -]/.test(line) && before++,
    after: /^[ +]/.test(line) && after++,
  }));
  return [{ kind: "hunk", text: ` ${header}` }, ...rows];
}

function Line({ row: { kind, text, before, after }, language }: { row: Row; language: string }) {
  const code = visible(text.slice(1), hidden);
  return (
    <div class={kind}>
      <span class="number">{before}</span>
      <span class="number">{after}</span>
      <span class="sign">{text[0]}</span>
      <code>{kind === "hunk" ? code : highlighted(code, language)}</code>
    </div>
  );
}

function FileChanges({ file: { path, change, notes, hunks }, startsOpen }: { file: FilePatch; startsOpen: boolean }) {
  const rows = useMemo(() => hunks.flatMap(rowsOf), [hunks]);
  const isOpen = useSignal(startsOpen);
  const shown = useSignal(pageDiffLinesMax);
  const count = (wanted: string): number => rows.filter(({ kind }) => kind === wanted).length;
  return (
    <details
      class="file"
      open={isOpen.value}
      onToggle={({ currentTarget }) => {
        isOpen.value = currentTarget.open;
      }}
    >
      <summary>
        <ChevronRight />
        <code class="grow">{visible(path)}</code>
        <small>{visible(notes.join(", "))}</small>
        <Tag tone={tones[change]}>{change}</Tag>
        <b class="good">+{count("added")}</b>
        <b class="bad">−{count("removed")}</b>
      </summary>
      <div class="lines">
        {isOpen.value &&
          rows.slice(0, shown.value).map((row, at) => <Line key={at} row={row} language={path.split(".").at(-1)!} />)}
      </div>
      {rows.length > shown.value && (
        <Button
          label={`Show more of the ${rows.length} lines`}
          onClick={() => {
            shown.value += pageDiffLinesMax;
          }}
        />
      )}
    </details>
  );
}

export function Patch({ text }: { text: string }) {
  const files = useMemo(() => parsePatch(text), [text]);
  if (files.length === 0) return <p class="muted">No file has changed.</p>;
  let linesAbove = 0;
  return (
    <>
      {files.map((file) => {
        const startsOpen = linesAbove < pageDiffLinesMax;
        linesAbove += file.hunks.reduce((sum, { lines }) => sum + lines.length, 0);
        return <FileChanges key={file.path} file={file} startsOpen={startsOpen} />;
      })}
    </>
  );
}
