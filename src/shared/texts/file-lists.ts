// File names as people and models read them. A name can hold anything, so none reaches a terminal as it is.
import type { ChangedFiles, FileChange } from "../../room/types.js";
import { namedFilesMax } from "../limits.js";

/** Shows control characters, and those that turn text round, as escapes. */
export function visible(text: string, hidden = /[\p{Cc}\p{Bidi_Control}]/gu): string {
  return text.replace(hidden, (char) => {
    const code = char.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, "0")}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** `count` is how many there are, where `paths` holds only the first. */
export function namedPaths(paths: readonly string[], count = paths.length, namedMax = namedFilesMax): string {
  const named = paths.slice(0, namedMax).map((path) => visible(path));
  return named.join(", ") + (count > named.length ? ` and ${count - named.length} more` : "");
}

export function changeText({ path, change, from }: FileChange): string {
  return from === undefined ? `${path} (${change})` : `${path} (renamed from ${from})`;
}

export function changedText({ files, count }: ChangedFiles): string {
  return namedPaths(files.map(changeText), count) || "nothing";
}
