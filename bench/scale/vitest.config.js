import { defineConfig } from "vitest/config";

// These use the room's rules and the tests' scratch machines, so vitest runs them.
export default defineConfig({
  test: { include: ["bench/scale/*.bench.ts"], testTimeout: 3_600_000, fileParallelism: false },
});
