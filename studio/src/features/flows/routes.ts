import { replace, type RouteObject } from "react-router";

export const flowRoutes: RouteObject[] = [
  { index: true, lazy: async () => ({ Component: (await import("./FlowsPage")).FlowsPage }) },
  { path: ":flow", loader: () => replace("overview") },
  { path: ":flow/:tab/*", lazy: async () => ({ Component: (await import("./FlowPage")).FlowPage }) },
];
