// Reads git's patch text, to show it.

export interface Hunk {
  /** The `@@` line. */
  readonly header: string;
  /** The number of its first line in the old file and in the new. */
  readonly oldStart: number;
  readonly newStart: number;
  readonly lines: string[];
}

export interface FilePatch {
  /** As git writes it, so in quotes if it has a control character. */
  path: string;
  change: "added" | "deleted" | "renamed" | "modified";
  /** What changed that no hunk shows, such as the mode. */
  readonly notes: string[];
  readonly hunks: Hunk[];
}

export function parsePatch(patch: string): FilePatch[] {
  const files: FilePatch[] = [];
  for (const line of patch.split("\n")) {
    const file = files.at(-1);
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    if (line.startsWith("diff --git ")) files.push({ path: pathIn(line), change: "modified", notes: [], hunks: [] });
    else if (!file || !line) continue;
    else if (oldStart) file.hunks.push({ header: line, oldStart: +oldStart, newStart: +newStart!, lines: [] });
    else if (file.hunks.length > 0) file.hunks.at(-1)!.lines.push(line);
    else readHeader(file, line);
  }
  return files;
}

/** The line names the path twice, unless the file was renamed. Then a later line corrects it. */
function pathIn(line: string): string {
  const paths = line.slice("diff --git ".length);
  return paths.slice(0, paths.length >> 1).replace(/^("?)a\//, "$1");
}

function readHeader(file: FilePatch, line: string): void {
  const [, kind, rest = ""] = /^(new file|deleted file|rename from|rename to|new mode|Binary) (.*)/s.exec(line) ?? [];
  if (kind === "new file") file.change = "added";
  if (kind === "deleted file") file.change = "deleted";
  if (kind === "rename from") file.notes.push(`renamed from ${rest}`);
  if (kind === "rename to") Object.assign(file, { path: rest, change: "renamed" });
  if (kind === "new mode") file.notes.push(rest === "100755" ? "now executable" : "no longer executable");
  if (kind === "Binary") file.notes.push("binary file");
}

/** For a terminal, in git's colours. The text must hold no escape sequences of its own. */
export function colouredPatch(text: string): string {
  let part: "preface" | "header" | "hunk" = "preface";
  const colourOf = (line: string): number | undefined => {
    if (line.startsWith("diff --git ")) part = "header";
    else if (line.startsWith("@@ ") && part !== "preface") part = "hunk";
    if (part === "hunk") return { "@": 36, "+": 32, "-": 31 }[line[0] ?? ""];
    return part === "header" ? 1 : undefined;
  };
  const coloured = (line: string): string => {
    const colour = colourOf(line);
    return colour ? `\x1b[${colour}m${line}\x1b[0m` : line;
  };
  return text.split("\n").map(coloured).join("\n");
}
