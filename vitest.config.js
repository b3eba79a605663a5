import { defineConfig } from "vitest/config";

const realAgents = "test/real-agents/**/*.test.ts";
const slow = [realAgents, "test/package/**/*.test.ts"];

export default defineConfig({
  test: {
    // Tests wait for conditions, so these bounds are only met by a failure, even on a loaded machine.
    testTimeout: 300_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["test/**/*.test.ts"], exclude: ["**/node_modules/**", ...slow] },
      },
      { extends: true, test: { name: "slow", include: slow, testTimeout: 600_000 } },
    ],
  },
});
