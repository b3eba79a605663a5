import { defineConfig } from "vitest/config";

// This uses the scratch machines of the tests, so vitest runs it.
export default defineConfig({
  test: { include: ["bench/crashes/*.bench.ts"], testTimeout: 3_600_000 },
});
