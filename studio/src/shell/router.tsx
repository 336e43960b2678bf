import { Compass } from "lucide-react";
import { createBrowserRouter, Navigate, redirect, useRouteError } from "react-router";
import { Empty, ErrorState, LinkButton, Loading } from "@/ui";
import { lastProject, pathIn } from "./project";
import { sections } from "./sections";
import { Shell } from "./Shell";

function NotFound() {
  return (
    <Empty
      icon={Compass}
      title="There is no such page"
      action={<LinkButton to="/">Go to the start</LinkButton>}
    >
      The link may be mistyped, or what it led to may have been renamed.
    </Empty>
  );
}

function Broken() {
  const error = useRouteError();
  const message = error instanceof Error ? error.message : String(error);
  return <ErrorState title="This page broke" error={{ message }} onRetry={() => location.reload()} />;
}

// The server answers `/` and everything under `/projects` with this app.
export const router = createBrowserRouter([
  {
    Component: Shell,
    HydrateFallback: Loading,
    children: [
      {
        ErrorBoundary: Broken,
        children: [
          { index: true, loader: () => redirect(pathIn(lastProject())) },
          {
            path: "projects",
            lazy: async () => ({
              Component: (await import("@/features/projects/ProjectsPage")).ProjectsPage,
            }),
          },
          {
            path: "projects/:project",
            children: [
              { index: true, element: <Navigate to={sections[0].path} replace /> },
              ...sections.map(({ path, routes }) => ({ path, children: routes })),
            ],
          },
          { path: "*", Component: NotFound },
        ],
      },
    ],
  },
]);
