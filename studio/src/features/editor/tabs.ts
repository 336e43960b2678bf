import { ChartColumn, Code, type LucideIcon, ScanSearch, Table2, Telescope, Workflow } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { DataTab } from "./data/DataTab";

interface EditorTab {
  path: string;
  label: string;
  icon: LucideIcon;
  Component: ComponentType;
  /** Whether it shows the whole flow itself, and so needs no list of steps beside it. */
  wide?: boolean;
}

/** The ways to look at a draft. Each gets all that it needs from `useEditor()`. */
export const tabs: EditorTab[] = [
  { path: "data", label: "Data", icon: Table2, Component: DataTab },
  {
    path: "profile",
    label: "Profile",
    icon: ScanSearch,
    Component: lazy(async () => ({
      default: (await import("../profile/SampleProfileTab")).SampleProfileTab,
    })),
  },
  {
    path: "explore",
    label: "Explore",
    icon: Telescope,
    Component: lazy(async () => ({ default: (await import("../explore/ExploreTab")).ExploreTab })),
  },
  {
    path: "charts",
    label: "Charts",
    icon: ChartColumn,
    Component: lazy(async () => ({ default: (await import("../charts/ChartsTab")).ChartsTab })),
  },
  {
    path: "canvas",
    label: "Canvas",
    icon: Workflow,
    wide: true,
    Component: lazy(async () => ({ default: (await import("../canvas/CanvasTab")).CanvasTab })),
  },
  {
    path: "yaml",
    label: "YAML",
    icon: Code,
    wide: true,
    Component: lazy(async () => ({ default: (await import("./YamlTab")).YamlTab })),
  },
];
