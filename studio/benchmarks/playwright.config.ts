import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

const demo = tests.webServer as { command: string } | undefined;

export default defineConfig({
  ...tests,
  testDir: ".",
  outputDir: "../target/benchmark-results",
  // Without the demo's feed and flows, which would take much of a small machine from what is timed.
  webServer: demo && {
    ...demo,
    command: demo.command.replace("refinery demo", "refinery up --no-profiles"),
    wait: { stdout: /ready/ },
    cwd: "..",
    env: {},
  },
});
