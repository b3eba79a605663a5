/** Runs one part of something larger. A bug in it is logged, and the rest goes on, with the fallback if there is one. */
export function contained(part: () => void): void;
export function contained<Result>(part: () => Result, fallback: () => Result): Result;
export function contained<Result>(part: () => Result, fallback?: () => Result): Result | undefined {
  try {
    return part();
  } catch (error) {
    console.error(error);
    return fallback?.();
  }
}
