import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import { inspect } from "./studio";

// A guarded server of its own. The provider is at another site, as cookies care about that.
const port = Number(process.env.FIRST_PORT ?? 18280) + 10;
const issuer = `http://localhost:${port + 3}`;
const folder = mkdtempSync("target/access-");
const grant = (tokens: string) => writeFileSync(`${folder}/access.yaml`, `tokens: [${tokens}]`);
const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
let nonce: string | null;
let server: ChildProcess;

function idToken() {
  const iat = Math.floor(Date.now() / 1000);
  const groups = ["refinery:admin"];
  const claims = { iss: issuer, aud: "refinery", sub: "olga", iat, exp: iat + 600, nonce, groups };
  const content = [{ alg: "RS256" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${content}.${sign("sha256", Buffer.from(content), keys.privateKey).toString("base64url")}`;
}

const provider = createServer((request, response) => {
  const { pathname, searchParams: query } = new URL(String(request.url), issuer);
  if (pathname === "/page") {
    nonce = query.get("nonce");
    const back = `${query.get("redirect_uri")}?code=granted&state=${query.get("state")}`;
    response.setHeader("Content-Type", "text/html").end(`<a href="${back}">Continue</a>`);
    return;
  }
  // One document serves for discovery, the keys and the token.
  const places = { authorization_endpoint: `${issuer}/page`, token_endpoint: issuer, jwks_uri: issuer };
  const jwk = keys.publicKey.export({ format: "jwk" });
  response.end(JSON.stringify({ issuer, ...places, keys: [jwk], id_token: idToken() }));
});

test.use({ baseURL: `http://127.0.0.1:${port}` });

test.beforeAll(async () => {
  provider.listen(port + 3, "127.0.0.1");
  grant("{name: vera, token: token-of-the-viewer, roles: [shop:viewer]}");
  const ports = [`--port=${port}`, `--kafka-port=${port + 1}`, `--registry-port=${port + 2}`];
  const up = spawn("../refinery", ["up", "--no-profiles", `--data=${folder}/data`, ...ports], {
    stdio: ["ignore", "pipe", "inherit"],
    env: {
      ...process.env,
      JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1",
      REFINERY_ACCESS_FILE: `${folder}/access.yaml`,
      REFINERY_ACCESS_OIDC_ISSUER: issuer,
      REFINERY_ACCESS_OIDC_CLIENT_ID: "refinery",
    },
  });
  server = up;
  await once(up.stdout, "data");
});

test.afterAll(async () => {
  provider.close();
  if (server.kill()) await once(server, "exit");
});

test("people sign in, meet the limits of their roles, and sign out", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByLabel("Token")).toBeVisible();
  await inspect(page, "sign-in");
  await page.getByRole("button", { name: "Use single sign-on" }).click();
  await page.getByRole("link", { name: "Continue" }).click();
  await page.getByRole("button", { name: "Account: olga" }).click();
  await expect(page.getByText("admin of the server")).toBeVisible();
  expect(await page.evaluate(() => document.cookie)).toBe("");
  await page.evaluate(() => fetch("/api/projects/shop", { method: "PUT" }).then(() => null));
  await page.getByRole("menuitem", { name: "Sign out" }).click();

  await page.getByLabel("Token").fill("token-of-nobody");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("The token is not known here")).toBeVisible();
  await page.getByLabel("Token").fill(" token-of-the-viewer ");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/projects\/shop/);

  await page.goto("/projects/default/drafts");
  await expect(page.getByRole("alert")).toContainText("needs the role viewer in the project default");
  await inspect(page, "denied");

  grant("");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByLabel("Token")).toBeVisible();
});
