import type { RouteObject } from "react-router";

export const lineageRoutes: RouteObject[] = [
  { index: true, lazy: async () => ({ Component: (await import("./LineagePage")).LineagePage }) },
];
