// xterm's 256 colours, for terminals that cannot show more and for those that do not tell us their own.

const basic = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];
const cubeLevels = [0, 95, 135, 175, 215, 255];

export function rgbOfIndex(index: number): number {
  if (index < 16) return basic[index]!;
  if (index >= 232) return (8 + (index - 232) * 10) * 0x010101;
  const level = (divisor: number): number => cubeLevels[Math.floor((index - 16) / divisor) % 6]!;
  return (level(36) << 16) | (level(6) << 8) | level(1);
}

function distance(a: number, b: number): number {
  const apart = (shift: number): number => ((a >> shift) & 255) - ((b >> shift) & 255);
  return 2 * apart(16) ** 2 + 4 * apart(8) ** 2 + 3 * apart(0) ** 2;
}

function nearest(rgb: number, indexes: readonly number[]): number {
  return indexes.reduce((best, index) =>
    distance(rgb, rgbOfIndex(index)) < distance(rgb, rgbOfIndex(best)) ? index : best,
  );
}

/** Leaves out the first 16, which users change. */
export function nearestOf256(rgb: number): number {
  const [red, green, blue] = [(rgb >> 16) & 255, (rgb >> 8) & 255, rgb & 255];
  const step = (value: number): number => (value < 48 ? 0 : value < 115 ? 1 : Math.floor((value - 35) / 40));
  const grey = Math.max(0, Math.min(23, Math.round(((red + green + blue) / 3 - 8) / 10)));
  return nearest(rgb, [16 + 36 * step(red) + 6 * step(green) + step(blue), 232 + grey]);
}

const basicIndexes = basic.map((_, index) => index);

export function nearestOf16(rgb: number): number {
  return nearest(rgb, basicIndexes);
}
