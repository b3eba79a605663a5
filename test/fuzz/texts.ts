import fc from "fast-check";

/**
 * Text made of a grammar's own pieces and a little noise. Some pieces come in long runs, which is where a pattern
 * turns quadratic and a recursion runs out of stack.
 */
export function textOf(pieces, runMax) {
  const piece = fc.constantFrom(...pieces);
  const run = fc
    .tuple(fc.array(piece, { minLength: 1, maxLength: 3 }), fc.integer({ min: runMax >> 1, max: runMax }))
    .map(([parts, length]) => "".padEnd(length, parts.join("")));
  const part = fc.oneof(
    { arbitrary: piece, weight: 150 },
    { arbitrary: fc.string({ unit: "binary", maxLength: 4 }), weight: 15 },
    { arbitrary: run, weight: 1 },
  );
  return fc.array(part, { maxLength: 24, size: "max" }).map((parts) => parts.join(""));
}

/** An object with the expected keys, each missing, right, or any JSON at all. */
export function nearly(fields) {
  const loose = Object.entries(fields).map(([name, right]) => [
    name,
    fc.oneof(
      { arbitrary: right, weight: 8 },
      { arbitrary: fc.jsonValue({ maxDepth: 2 }), weight: 1 },
      fc.constant(undefined),
    ),
  ]);
  return fc.record(Object.fromEntries(loose));
}
