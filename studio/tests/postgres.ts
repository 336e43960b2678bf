import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const VERSIONS = "/usr/lib/postgresql";
const PORT = Number(process.env.FIRST_PORT ?? 18280) + 5;

export const hasPostgres = existsSync(VERSIONS);

/** Runs the work with the URL of a new PostgreSQL server, on which these statements have run. */
export async function withPostgres(statements: string, work: (url: string) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), "refinery-postgres-"));
  const data = join(folder, "data");
  chmodSync(folder, 0o777);
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  const run = (program: string, ...words: string[]) =>
    execFileSync(join(VERSIONS, String(readdirSync(VERSIONS).at(-1)), "bin", program), words, {
      ...user,
      cwd: folder,
      stdio: "ignore",
    });
  run("initdb", "-D", data, "-U", "shop", "-A", "trust", "--no-locale", "--no-sync");
  run("pg_ctl", "-D", data, "-o", `-p ${PORT} -k ${folder} -c fsync=off`, "start");
  try {
    run("psql", "-h", folder, "-p", String(PORT), "-U", "shop", "-d", "postgres", "-c", statements);
    await work(`jdbc:postgresql://127.0.0.1:${PORT}/postgres?user=shop`);
  } finally {
    run("pg_ctl", "-D", data, "-m", "immediate", "stop");
    rmSync(folder, { recursive: true });
  }
}
