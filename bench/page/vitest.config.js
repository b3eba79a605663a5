import { defineConfig } from "vitest/config";

// This uses the tests' scratch machine and browser, so vitest runs it.
export default defineConfig({ test: { include: ["bench/page/*.bench.ts"] } });
