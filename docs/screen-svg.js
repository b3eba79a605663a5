// Draws an @xterm/headless screen as SVG. Every character has its own place, so the grid holds in any font.

const cell = { width: 9, height: 19, baseline: 14 };
const margin = 12;
const fonts = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";

export const themes = {
  dark: {
    background: "#16181d",
    foreground: "#d7dae0",
    palette: ["#16181d", "#ef6b73", "#8fcb7b", "#e5c07b", "#61afef", "#c98be3", "#5cc6d0", "#d7dae0"],
  },
  light: {
    background: "#ffffff",
    foreground: "#24292f",
    palette: ["#24292f", "#cf222e", "#1a7f37", "#9a6700", "#0969da", "#8250df", "#1b7c83", "#6e7781"],
  },
};

/** Fonts leave gaps between box-drawing characters, so these are paths from the edges of a cell through its middle. */
const [w, h, cx, cy] = [cell.width, cell.height, cell.width / 2, cell.height / 2];
const strokes = {
  "─": `m0 ${cy}h${w}`,
  "━": `m0 ${cy}h${w}`,
  "│": `m${cx} 0v${h}`,
  "├": `m${cx} 0v${h}m0 ${-cy}h${cx}`,
  "┤": `m${cx} 0v${h}m0 ${-cy}h${-cx}`,
  "┬": `m0 ${cy}h${w}m${-cx} 0v${cy}`,
  "┴": `m0 ${cy}h${w}m${-cx} 0v${-cy}`,
  "┼": `m0 ${cy}h${w}m${-cx} ${-cy}v${h}`,
  "╭": `m${w} ${cy}q${-cx} 0 ${-cx} ${cx}v${cy - cx}`,
  "╮": `m0 ${cy}q${cx} 0 ${cx} ${cx}v${cy - cx}`,
  "╰": `m${w} ${cy}q${-cx} 0 ${-cx} ${-cx}v${cx - cy}`,
  "╯": `m0 ${cy}q${cx} 0 ${cx} ${-cx}v${cx - cy}`,
};

function coloursOf(at, { palette, foreground, background }) {
  const colour = (isRgb, value, fallback) =>
    isRgb ? `#${value.toString(16).padStart(6, "0")}` : value >= 0 && value < 16 ? palette[value % 8] : fallback;
  const pair = [colour(at.isFgRGB(), at.getFgColor(), foreground), colour(at.isBgRGB(), at.getBgColor(), background)];
  return at.isInverse() ? pair.reverse() : pair;
}

export function screenSvg(emulator, theme = themes.dark) {
  const { cols, rows } = emulator;
  const buffer = emulator.buffer.active;
  // Shapes that look alike share one element, keyed by its attributes.
  const [fills, lines, texts] = [new Map(), new Map(), new Map()];
  const add = (shapes, attributes, shape) => shapes.set(attributes, (shapes.get(attributes) ?? "") + shape);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < cols; column++) {
      const at = buffer.getLine(buffer.baseY + row).getCell(column);
      const [x, y, character] = [column * w, row * h, at.getChars().trim()];
      const [ink, paper] = coloursOf(at, theme);
      const faint = at.isDim() ? ' opacity=".6"' : "";
      if (paper !== theme.background) add(fills, `fill="${paper}"`, `M${x} ${y}h${w}v${h}h${-w}z`);
      if (character in strokes) {
        const attributes = `stroke="${ink}" stroke-width="${character === "━" ? 3 : 1}"${faint}`;
        add(lines, attributes, `M${x} ${y}${strokes[character]}`);
      } else if (character) {
        const style = `${at.isBold() ? ' font-weight="bold"' : ""}${at.isItalic() ? ' font-style="italic"' : ""}`;
        const escaped = character.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
        add(texts, `fill="${ink}"${style}${faint}`, `<text x="${x}" y="${y + cell.baseline}">${escaped}</text>`);
      }
    }
  }
  const [width, height] = [cols * w + 2 * margin, rows * h + 2 * margin];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<rect width="${width}" height="${height}" rx="8" fill="${theme.background}"/>`,
    `<g transform="translate(${margin} ${margin})" font-family="${fonts}" font-size="15">`,
    ...[...fills].map(([attributes, path]) => `<path ${attributes} d="${path}"/>`),
    ...[...lines].map(([attributes, path]) => `<path fill="none" ${attributes} d="${path}"/>`),
    ...[...texts].map(([attributes, text]) => `<g ${attributes}>${text}</g>`),
    `<rect x="${buffer.cursorX * w}" y="${buffer.cursorY * h}" width="2" height="${h}" fill="${theme.foreground}"/>`,
    "</g>\n</svg>\n",
  ].join("\n");
}
