// The files of a patch, beside it on a wide screen and above it on a narrow one.
import { clamp, type Size } from "../../../panes/geometry.js";
import { graphemesOf, widthOf } from "../../../panes/graphemes.js";
import { visible } from "../../shared/texts/file-lists.js";
import type { FilePatch } from "../../shared/texts/patch.js";
import { colours, dim, type Line, lineWidth, plain, spread } from "../spans.js";
import type { DiffPage } from "./diff-page.js";

const sideBySideColsMin = 110;
const sideColsMax = 44;
const changeColours = { added: colours.green, deleted: colours.red, renamed: colours.cyan, modified: colours.yellow };

export function withFileList(page: DiffPage, { cols, rows }: Size): Line[] {
  if (cols < sideBySideColsMin) {
    const list = fileList(page, { cols, rows: Math.floor(rows / 5) });
    return [...list, ...page.view({ cols, rows: rows - list.length })];
  }
  const side = Math.min(sideColsMax, cols >> 2);
  const list = fileList(page, { cols: side, rows });
  const patch = page.view({ cols: cols - side - 2, rows });
  return Array.from({ length: rows }, (_, y) => [...spread(list[y] ?? [], [], side), dim(" │"), ...(patch[y] ?? [])]);
}

function fileList({ files, stop }: DiffPage, { cols, rows }: Size): Line[] {
  const first = clamp(files.indexOf(stop!.file) - (rows >> 1), 0, Math.max(0, files.length - rows));
  return files.slice(first, first + rows).map((file) => {
    const line = fileLine(file, cols);
    return file === stop!.file ? line.map(({ text }) => ({ text, isInverse: true })) : line;
  });
}

function fileLine({ path, change, hunks }: FilePatch, cols: number): Line {
  const count = (mark: string, colour: number): Line => {
    const total = hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line[0] === mark).length, 0);
    return total > 0 ? [plain(` ${mark}${total}`, colour)] : [];
  };
  const counts = [...count("+", colours.green), ...count("-", colours.red)];
  const name = endOf(visible(path), cols - 2 - lineWidth(counts));
  return spread([plain(`${change[0]!.toUpperCase()} `, changeColours[change]), plain(name)], counts, cols);
}

/** A path's end says the most. */
function endOf(path: string, cols: number): string {
  if (widthOf(path) <= cols) return path;
  let end = "";
  for (const { text } of graphemesOf(path).reverse()) {
    if (widthOf(text + end) >= cols) break;
    end = text + end;
  }
  return `…${end}`;
}
