import { Compass } from "lucide-react";
import { useEffect } from "react";
import { createBrowserRouter, replace, useLocation, useRouteError } from "react-router";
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

/** Redirects, unless a click has led elsewhere meanwhile. The router knows that before React does. */
function Onward({ to }: { to: string }) {
  const { key } = useLocation();
  useEffect(() => {
    const { location, navigation } = router.state;
    if (location.key === key && navigation.state === "idle") void router.navigate(to, { replace: true });
  }, [key, to]);
  return null;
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
          <Onward to={pathIn(first)} />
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
              {
                index: true,
                loader: ({ params }) => replace(pathIn(String(params.project), sections[0].path)),
                element: null,
              },
              ...sections.map(({ path, routes }) => ({ path, children: routes })),
            ],
          },
          { path: "*", Component: NotFound },
        ],
      },
    ],
  },
]);
