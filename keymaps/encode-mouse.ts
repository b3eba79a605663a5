import { buttonCodes, type Mouse, motionBit, mouseModifierShift, mouseModifiers, printableOffset } from "./mouse.js";

interface MouseModes {
  readonly mouseTracking: "none" | "press" | "click" | "drag" | "motion";
  readonly mouseEncoding: "bytes" | "utf8" | "sgr" | "urxvt" | "pixels";
}

const reportedActions: Record<MouseModes["mouseTracking"], readonly Mouse["action"][]> = {
  none: [],
  press: ["press"],
  click: ["press", "release", "wheel"],
  drag: ["press", "release", "wheel", "drag"],
  motion: ["press", "release", "wheel", "drag", "move"],
};

/** What one byte, or two of UTF-8, can hold. A place further out is reported as the edge, so no release is lost. */
const characterCodeMax = { bytes: 255, utf8: 2047 };

/** The report for a pane, or nothing if it did not ask for such events. `mouse` is in the pane's coordinates. */
export function encodeMouse(
  mouse: Mouse,
  { mouseTracking: tracking, mouseEncoding: encoding }: MouseModes,
  cellPixels: { readonly cols: number; readonly rows: number },
): Buffer | undefined {
  if (!reportedActions[tracking].includes(mouse.action)) return undefined;
  const isRelease = mouse.action === "release";
  const isSgr = encoding === "sgr" || encoding === "pixels";
  let code: number = buttonCodes[mouse.button];
  // Only SGR says which button was released. If the outer terminal did not, the left is the likeliest.
  if (isRelease && !isSgr) code = buttonCodes.none;
  else if (isRelease && mouse.button === "none") code = buttonCodes.left;
  if (mouse.action === "drag" || mouse.action === "move") code |= motionBit;
  if (tracking !== "press") code |= (mouse.modifiers & mouseModifiers) << mouseModifierShift;

  const place = (cell: number, pixels: number): number =>
    1 + (encoding === "pixels" ? Math.floor((Math.max(0, cell) + 0.5) * pixels) : Math.max(0, cell));
  const x = place(mouse.x, cellPixels.cols);
  const y = place(mouse.y, cellPixels.rows);
  if (isSgr) return Buffer.from(`\x1b[<${code};${x};${y}${isRelease ? "m" : "M"}`);
  if (encoding === "urxvt") return Buffer.from(`\x1b[${code + printableOffset};${x};${y}M`);
  const codes = [code, x, y].map((number) => Math.min(number + printableOffset, characterCodeMax[encoding]));
  return Buffer.from(`\x1b[M${String.fromCharCode(...codes)}`, encoding === "utf8" ? "utf8" : "latin1");
}
