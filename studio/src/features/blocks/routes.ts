import type { RouteObject } from "react-router";

/** In the place of a name, which it cannot be. */
export const NEW = "~new";

export const blockRoutes: RouteObject[] = [
  { index: true, lazy: async () => ({ Component: (await import("./BlocksPage")).BlocksPage }) },
  { path: ":block", lazy: async () => ({ Component: (await import("./BlockPage")).BlockPage }) },
];
