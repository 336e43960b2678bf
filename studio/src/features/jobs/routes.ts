import type { RouteObject } from "react-router";

export const jobRoutes: RouteObject[] = [
  { index: true, lazy: async () => ({ Component: (await import("./JobsPage")).JobsPage }) },
  { path: ":job", lazy: async () => ({ Component: (await import("./JobPage")).JobPage }) },
];
