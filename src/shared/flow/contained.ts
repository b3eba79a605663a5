/** Runs one part of something larger. A bug in it is logged and shown, and the rest goes on with the fallback. */
export function contained<Result>(part: () => Result, fallback: () => Result): Result {
  try {
    return part();
  } catch (error) {
    console.error(error);
    return fallback();
  }
}
