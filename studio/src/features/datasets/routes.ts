import type { RouteObject } from "react-router";

export const datasetRoutes: RouteObject[] = [
  { index: true, lazy: async () => ({ Component: (await import("./DatasetsPage")).DatasetsPage }) },
  { path: ":dataset", lazy: async () => ({ Component: (await import("./DatasetPage")).DatasetPage }) },
];
