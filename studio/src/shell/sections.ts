import {
  Blocks,
  CalendarClock,
  type LucideIcon,
  Plug,
  Table2,
  WandSparkles,
  Waypoints,
  Workflow,
} from "lucide-react";
import type { RouteObject } from "react-router";
import { blockRoutes } from "@/features/blocks/routes";
import { connectionRoutes } from "@/features/connections/routes";
import { datasetRoutes } from "@/features/datasets/routes";
import { editorRoutes } from "@/features/editor/routes";
import { flowRoutes } from "@/features/flows/routes";
import { jobRoutes } from "@/features/jobs/routes";
import { lineageRoutes } from "@/features/lineage/routes";

interface Section {
  /** Follows `/projects/:project/`. */
  path: string;
  label: string;
  icon: LucideIcon;
  routes: RouteObject[];
}

/** The parts of a project, in the order of their tabs. The first is its home. */
export const sections: [Section, ...Section[]] = [
  { path: "flows", label: "Flows", icon: Workflow, routes: flowRoutes },
  { path: "drafts", label: "Prepare", icon: WandSparkles, routes: editorRoutes },
  { path: "jobs", label: "Jobs", icon: CalendarClock, routes: jobRoutes },
  { path: "datasets", label: "Datasets", icon: Table2, routes: datasetRoutes },
  { path: "blocks", label: "Blocks", icon: Blocks, routes: blockRoutes },
  { path: "connections", label: "Connections", icon: Plug, routes: connectionRoutes },
  { path: "lineage", label: "Lineage", icon: Waypoints, routes: lineageRoutes },
];
