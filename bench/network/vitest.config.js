import { defineConfig } from "vitest/config";

// These use the tests' scratch machines, so vitest runs them.
export default defineConfig({
  test: { include: ["bench/network/*.bench.ts"], testTimeout: 3_600_000, fileParallelism: false },
});
