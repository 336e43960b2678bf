/** Every place in the manual that the studio links to. `manual.spec.ts` visits each. */
export const helpTopics = {
  index: "index",
  studio: "guides/studio",
  newDraft: "guides/studio#start-a-draft",
  column: "guides/studio#change-data-by-pointing",
  canvas: "guides/studio#branch-on-the-canvas",
  saving: "guides/studio#work-with-others",
  publishing: "guides/studio#publish-or-run-it",
  lineage: "guides/studio#see-what-feeds-what",
  outage: "guides/studio#when-the-server-is-away",
  yaml: "reference/flow",
  source: "reference/flow#the-source",
  target: "reference/flow#a-target",
  reading: "reference/delimited-text",
  join: "guides/reference-data#when-keys-match",
  standardize: "guides/reference-data#standardize",
  datasets: "guides/reference-data#keep-a-dataset-on-a-server",
  learning: "guides/learning",
  tidy: "guides/tidy",
  profile: "guides/charts#read-a-profile",
  explore: "guides/charts#explore-several-columns",
  charts: "guides/charts#draw-a-chart",
  flows: "guides/flows",
  versions: "guides/flows#edit-it-while-it-runs",
  renameFlow: "guides/flows#rename-it",
  deleteFlow: "guides/flows#delete-it",
  liveProfile: "guides/live-profiles",
  rejects: "guides/rejects",
  correcting: "guides/rejects#correct-records-by-hand",
  mending: "guides/rejects#mend-all-from-one-correction",
  trace: "guides/trace",
  jobs: "guides/jobs",
  schedules: "guides/jobs#schedules",
  blocks: "guides/blocks",
  blockVersions: "guides/blocks#share-it-on-a-server",
  projects: "guides/projects",
  connections: "guides/projects#connections",
  importing: "guides/projects#export-and-import",
  access: "operations/access",
} as const;

export type HelpTopic = keyof typeof helpTopics | { step: string };

export function helpAddress(topic: HelpTopic): string {
  const place = typeof topic === "string" ? helpTopics[topic] : `reference/steps#${topic.step}`;
  return `/manual/${place.replace(/#|$/, ".html$&")}`;
}

/** By a project's section, and then by the tab of a draft or a flow. */
const SCREENS = new Map<string, HelpTopic>([
  ["drafts", "studio"],
  ["drafts/profile", "profile"],
  ["drafts/explore", "explore"],
  ["drafts/charts", "charts"],
  ["drafts/canvas", "canvas"],
  ["drafts/yaml", "yaml"],
  ["flows", "flows"],
  ["flows/profile", "liveProfile"],
  ["flows/rejects", "rejects"],
  ["flows/trace", "trace"],
  ["flows/versions", "versions"],
  ["jobs", "jobs"],
  ["datasets", "datasets"],
  ["blocks", "blocks"],
  ["connections", "connections"],
  ["lineage", "lineage"],
]);

/** The topic of the screen at a path such as `/projects/shop/flows/orders/rejects`. */
export function helpAt(path: string): HelpTopic {
  const [, top, , section = "", , tab] = path.split("/");
  if (top !== "projects") return "index";
  return SCREENS.get(`${section}/${tab}`) ?? SCREENS.get(section) ?? "projects";
}
