export interface Size {
  readonly cols: number;
  readonly rows: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Rect extends Point, Size {}

export type Direction = "left" | "right" | "up" | "down";

/** Larger terminals are used up to this size, which bounds every buffer that is as large as the screen. */
export const sizeMax: Size = { cols: 1000, rows: 500 };

/** The nearest size that a pane can have. A wide character needs two columns. */
export function usableSize({ cols, rows }: Size): Size {
  return { cols: clamp(cols, 2, sizeMax.cols), rows: clamp(rows, 1, sizeMax.rows) };
}

export function sameSize(a: Size, b: Size): boolean {
  return a.cols === b.cols && a.rows === b.rows;
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && x < rect.x + rect.cols && y >= rect.y && y < rect.y + rect.rows;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
