import createFetchClient from "openapi-fetch";
import createQueryClient from "openapi-react-query";
import type { components, paths } from "../../target/schema";
import { plainly } from "@/ui/wording";
import { parseAnswer } from "./exact";
import { KeyedRequest } from "./idempotency";

/** The API's types, by their names in the OpenAPI document. */
export type Schemas = components["schemas"];

/** A request that the server turned down, or that never reached it (status 0). */
export class ApiFailure extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly problems: Schemas["Finding"][] = [],
  ) {
    super(plainly(message));
  }
}

/** Like `fetch`, but anything other than success is thrown as an {@link ApiFailure}. */
export async function request(input: Request | string, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init).catch((cause: unknown) => {
    throw cause instanceof TypeError
      ? new ApiFailure("The server does not answer. Check that Refinery is running.", 0)
      : cause;
  });
  if (input instanceof KeyedRequest && response.status < 500) input.noteAnswered();
  if (response.ok) return response;
  const error = (await response.json().catch(() => null)) as Schemas["ApiError"] | null;
  const message = error?.message ?? `The server answered with status ${response.status}.`;
  throw new ApiFailure(message, response.status, error?.problems);
}

async function exactRequest(input: Request) {
  const response = await request(input);
  if (!response.headers.get("Content-Type")?.startsWith("application/json")) return response;
  const headers = new Headers(response.headers);
  // Without a length, openapi-fetch would parse the text by itself.
  if (!headers.has("Content-Length")) headers.set("Content-Length", "unknown");
  const exact = new Response(response.body, { status: response.status, headers });
  return Object.assign(exact, { json: () => exact.text().then(parseAnswer) });
}

/** Typed calls: `await unwrap(http.GET("/api/flows"))`. */
export const http = createFetchClient<paths>({ fetch: exactRequest, Request: KeyedRequest });

/** Typed hooks: `api.useQuery("get", "/api/flows")` and `api.useMutation("delete", …)`. */
export const api = createQueryClient(http);

/** A call's body. It is always there, as failures are thrown. */
export async function unwrap<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

/** Options that send a text or a file as it is, where the default is JSON. */
export function rawBody(content: string | Blob, type = "application/octet-stream", headers = {}) {
  return { body: "", bodySerializer: () => content, headers: { "Content-Type": type, ...headers } };
}

/**
 * The headers of a change that holds only for the version that the user saw, or with none, only if
 * there is no such thing yet. Otherwise it fails in a way that {@link isStale} tells.
 */
export const basedOn = (seen: { version: number | null; accepted?: string } | undefined) => ({
  "If-Match": `"${seen?.version ?? 0}${seen?.accepted ? `@${seen.accepted}` : ""}"`,
});

export const isStale = (error: unknown) => error instanceof ApiFailure && error.status === 412;

/** Options for a query about something that changes by itself. */
export const LIVE = { refetchInterval: 2000 };
