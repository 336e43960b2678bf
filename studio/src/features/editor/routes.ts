import { replace, type RouteObject } from "react-router";

export const editorRoutes: RouteObject[] = [
  { index: true, lazy: async () => ({ Component: (await import("./DraftsPage")).DraftsPage }) },
  { path: ":draft", loader: ({ request }) => replace(`data${new URL(request.url).search}`) },
  { path: ":draft/:tab/*", lazy: async () => ({ Component: (await import("./EditorPage")).EditorPage }) },
];
