import { defineConfig } from "vitest/config";

// These use the tests' simulation, scratch machines and fake CLI, so vitest runs them.
export default defineConfig({
  test: { include: ["bench/plans/*.bench.ts"], testTimeout: 3_600_000, fileParallelism: false },
});
