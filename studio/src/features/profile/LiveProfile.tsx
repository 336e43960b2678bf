import { keepPreviousData } from "@tanstack/react-query";
import { useParams } from "react-router";
import { api } from "@/api/client";
import { Badge, Loaded, Loading, plural, Segments, Select, useIsStale } from "@/ui";
import { listOf, type Mapping, textOf } from "../editor/draft/flow";
import { nameOf } from "../editor/draft/naming";
import { readFlow } from "../editor/draft/yaml";
import { Drift } from "./Drift";
import styles from "./Profile.module.css";
import { ProfileView } from "./ProfileView";
import { useAddToDraft } from "./useAddToDraft";
import { useChoice } from "./useChoice";

const EVERY = 2000;
const VIEWS = [
  { value: "columns", label: "Columns" },
  { value: "drift", label: "Drift" },
] as const;
const SIDES = [
  { value: "output", label: "Output" },
  { value: "input", label: "Input" },
  { value: "both", label: "Before and after" },
] as const;
const PERIODS = {
  all: "All that is kept",
  "1h": "This hour and the last",
  "24h": "The last day",
  "7d": "The last week",
};

/** What the server calls a target. */
const profiledName = (target: Mapping) =>
  target.topics ? listOf(target.topics).map(textOf).join(",") : nameOf(target);

export const LiveProfileTab = () => <LiveProfile flow={useParams().flow ?? ""} />;

/** The profile of what a published flow reads and writes, as it moves. */
export function LiveProfile({ flow: name }: { flow: string }) {
  const versions = api.useQuery("get", "/api/flows/{name}/versions", { params: { path: { name } } });
  return (
    <Loaded query={versions}>
      {(all) => <Published name={name} text={all.toSorted((a, b) => b.version - a.version)[0]?.text ?? ""} />}
    </Loaded>
  );
}

function Published({ name, text }: { name: string; text: string }) {
  const flow = readFlow(text);
  const sources = Object.keys(flow?.sources ?? {});
  const targets = [...new Set(flow?.targets.map(profiledName))];
  const [view, setView] = useChoice(
    "view",
    VIEWS.map(({ value }) => value),
  );
  const sides = view === "drift" ? SIDES.slice(0, 2) : SIDES;
  const [side, setSide] = useChoice(
    "side",
    sides.map(({ value }) => value),
  );
  const [period, setPeriod] = useChoice("period", Object.keys(PERIODS));
  const [target, setTarget] = useChoice("target", targets);
  const [source, setSource] = useChoice("source", sources);
  const addToDraft = useAddToDraft(name, text);

  const input = { side: "input", source: sources.length > 1 ? source : undefined };
  const written = flow?.targets.find((each) => profiledName(each) === target);
  const after = side === "input" ? input.source : textOf(written?.input) || undefined;
  const query =
    side === "input"
      ? input
      : { side: "output", target: (flow?.targets.length ?? 0) > 1 ? target : undefined };
  const from = period === "all" ? undefined : period;
  const moving = { refetchInterval: EVERY, placeholderData: keepPreviousData, enabled: view === "columns" };
  const asking = (of: typeof query) => ({
    params: { path: { name }, query: { ...of, from, level: "advanced" } },
  });
  const profile = api.useQuery("get", "/api/flows/{name}/profile", asking(query), moving);
  const before = api.useQuery("get", "/api/flows/{name}/profile", asking(input), {
    ...moving,
    enabled: moving.enabled && side === "both",
  });
  const checks = api.useQuery(
    "get",
    "/api/flows/{name}/profile/checks",
    { params: { path: { name }, query: { ...query, from } } },
    { enabled: moving.enabled && Boolean(profile.data?.rows), refetchInterval: 15 * EVERY },
  );
  const isStale = useIsStale();
  const failure = profile.error ?? before.error;

  return (
    <div className={styles.profile}>
      <div className={styles.toolbar}>
        <Segments label="View" value={view} options={VIEWS} onChange={setView} />
        <Segments label="Which rows" value={side} options={sides} onChange={setSide} />
        {sources.length > 1 && side !== "output" && (
          <Select aria-label="Source" value={source} onChange={(event) => setSource(event.target.value)}>
            {sources.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        )}
        {targets.length > 1 && side !== "input" && (
          <Select aria-label="Target" value={target} onChange={(event) => setTarget(event.target.value)}>
            {targets.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        )}
        {view === "columns" && (
          <>
            <Select aria-label="Period" value={period} onChange={(event) => setPeriod(event.target.value)}>
              {Object.entries(PERIODS).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </Select>
            <span className="grow" />
            {profile.data && (
              <>
                <span className="muted truncate">
                  {side === "input" ? profile.data.topic : target}
                  {profile.data.unreadable > 0 &&
                    `, without ${plural(profile.data.unreadable, "unreadable record")}`}
                </span>
                <Badge tone={failure ? "invalid" : "valid"}>{failure || isStale ? "Not live" : "Live"}</Badge>
              </>
            )}
          </>
        )}
      </div>
      {view === "drift" ? (
        <Drift subject={{ name, query }} />
      ) : side === "both" && before.isPending ? (
        <Loading />
      ) : (
        <Loaded query={{ ...profile, error: failure }}>
          {(report) => (
            <>
              <ProfileView
                report={report}
                before={side === "both" ? before.data : undefined}
                checking={{
                  checks: checks.data ?? [],
                  steps: flow?.steps ?? [],
                  onAdd: (step) => addToDraft({ step, first: side === "input", after }),
                }}
                advice="Figures show here within seconds of a record. If some have come, choose a longer period."
              />
            </>
          )}
        </Loaded>
      )}
    </div>
  );
}
