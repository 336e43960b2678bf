import type { RouteObject } from "react-router";

export const connectionRoutes: RouteObject[] = [
  { index: true, lazy: async () => ({ Component: (await import("./ConnectionsPage")).ConnectionsPage }) },
  { path: ":connection", lazy: async () => ({ Component: (await import("./BrowsePage")).BrowsePage }) },
];
