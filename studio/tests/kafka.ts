import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { test } from "./studio";

/** The demo's broker: on its usual port, or as the tests start it, on the one after the server's. */
function broker() {
  const { hostname, port } = new URL(String(test.info().project.use.baseURL));
  return `${hostname}:${port === "8080" ? 9092 : Number(port) + 1}`;
}

const hasKcat = !spawnSync("kcat", ["-V"]).error;

async function kcat(options: string[], input = "") {
  test.skip(!hasKcat, "It needs kcat.");
  const running = promisify(execFile)("kcat", ["-b", broker(), ...options]);
  running.child.stdin?.end(input);
  return (await running).stdout;
}

/** Text is sent as it is, and anything else as JSON. */
export const produce = (topic: string, ...records: (object | string)[]) =>
  kcat(
    ["-P", "-t", topic, "-p", "0"],
    records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join(""),
  );

/** A topic's committed records, oldest first in each partition. */
export async function recordsOf(topic: string): Promise<unknown[]> {
  const text = await kcat(["-C", "-t", topic, "-e", "-q", "-X", "fetch.wait.max.ms=20"]);
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
