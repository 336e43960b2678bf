import { type LucideIcon, WandSparkles } from "lucide-react";
import type { RouteObject } from "react-router";
import { editorRoutes } from "@/features/editor/routes";

interface Section {
  /** Follows `/projects/:project/`. */
  path: string;
  label: string;
  icon: LucideIcon;
  routes: RouteObject[];
}

/** The parts of a project, in the order of their tabs. The first is its home. */
export const sections: [Section, ...Section[]] = [
  { path: "drafts", label: "Prepare", icon: WandSparkles, routes: editorRoutes },
];
