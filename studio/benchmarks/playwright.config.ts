import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig({
  ...tests,
  testDir: ".",
  outputDir: "../target/benchmark-results",
  webServer: tests.webServer && { ...(tests.webServer as { command: string }), cwd: "..", env: {} },
});
