import { Compass } from "lucide-react";
import { createBrowserRouter, Navigate, useRouteError } from "react-router";
import { api } from "@/api/client";
import { Empty, ErrorState, LinkButton, Loaded, Loading } from "@/ui";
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

/** Opens the last project or, if that is not this person's to see, the first that is. */
function Start() {
  return (
    <Loaded query={api.useQuery("get", "/api/projects")}>
      {(projects) => {
        const names = projects.map(({ name }) => name);
        const first = [lastProject(), "default", ...names].find((name) => names.includes(name));
        return first === undefined ? (
          <Empty icon={Compass} title="You have no project yet">
            Ask an admin for a role in one.
          </Empty>
        ) : (
          <Navigate to={pathIn(first)} replace />
        );
      }}
    </Loaded>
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
          { index: true, Component: Start },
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
