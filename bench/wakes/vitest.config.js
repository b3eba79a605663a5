import { defineConfig } from "vitest/config";

// The wake benchmarks use the tests' scratch machines and mock models, so vitest runs them.
export default defineConfig({
  test: { include: ["bench/wakes/*.bench.ts"], testTimeout: 3_600_000, hookTimeout: 120_000, fileParallelism: false },
});
