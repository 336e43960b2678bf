import { ChartColumn, Footprints, Gauge, History, type LucideIcon, ShieldAlert } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { RejectsTab } from "../rejects/RejectsTab";
import { TraceTab } from "../trace/TraceTab";
import { OverviewTab } from "./OverviewTab";
import { VersionsTab } from "./VersionsTab";
import type { Status } from "./queries";

interface FlowTab {
  path: string;
  label: string;
  icon: LucideIcon;
  Component: ComponentType<{ flow: Status }>;
}

/** The ways to look at a published flow. */
export const tabs: [FlowTab, ...FlowTab[]] = [
  { path: "overview", label: "Overview", icon: Gauge, Component: OverviewTab },
  {
    path: "profile",
    label: "Profile",
    icon: ChartColumn,
    Component: lazy(async () => ({ default: (await import("../profile/LiveProfile")).LiveProfileTab })),
  },
  { path: "rejects", label: "Rejects", icon: ShieldAlert, Component: RejectsTab },
  { path: "trace", label: "Trace", icon: Footprints, Component: TraceTab },
  { path: "versions", label: "Versions", icon: History, Component: VersionsTab },
];
