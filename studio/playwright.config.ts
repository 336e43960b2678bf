import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium =
  process.env.CHROMIUM ??
  execSync("command -v chromium || command -v chromium-browser || command -v google-chrome")
    .toString()
    .trim();

// With REFINERY_SERVER the tests use a demo that is running. Otherwise they start their own.
const port = Number(process.env.FIRST_PORT ?? 18280);
const server = process.env.REFINERY_SERVER;
const data = "target/test-data";

export default defineConfig({
  testDir: "tests",
  outputDir: "target/test-results",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  // One file has the processors while another waits for a flow or a job.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL: server ?? `http://127.0.0.1:${port}`,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: server
    ? undefined
    : {
        command: `rm -rf ${data} && exec ../refinery demo --data ${data} --port ${port} --kafka-port ${port + 1} --registry-port ${port + 2}`,
        // The servers live too briefly for the optimizing compiler to repay the processor time it takes.
        env: { JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1" },
        wait: { stdout: /demo-orders v\d/ },
        timeout: 600_000,
        gracefulShutdown: { signal: "SIGINT", timeout: 60_000 },
      },
});
