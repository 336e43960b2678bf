import { CalendarClock, Waypoints } from "lucide-react";
import { useMemo, useState } from "react";
import { Link } from "react-router";
import { api, LIVE, type Schemas } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { Empty, LinkButton, Loaded, Page, sentence } from "@/ui";
import { iconOf } from "../editor/steps/describe";
import { arrange, BOX, relatives } from "./layout";
import styles from "./Lineage.module.css";
import { useLineage } from "./useLineage";

type Thing = Schemas["LineageThing"];

export function LineagePage() {
  const project = useProject();
  return (
    <Page
      title="Lineage"
      description="Where data comes from, and where it goes. A dashed line is a lookup. Point at anything to trace it."
    >
      <Loaded query={useLineage()}>
        {(lineage) =>
          lineage.things.length > 0 ? (
            <Graph lineage={lineage} />
          ) : (
            <Empty
              icon={Waypoints}
              title="Nothing to trace yet"
              action={<LinkButton to={pathIn(project, "drafts")}>Prepare some data</LinkButton>}
            >
              Flows, jobs and datasets appear here with all that they read and write.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Graph({ lineage }: { lineage: Schemas["Lineage"] }) {
  const here = useProject();
  const flows = api.useQuery("get", "/api/flows", { params: { query: { project: here } } }, LIVE).data;
  const { size, boxes, curves } = useMemo(() => arrange(lineage), [lineage]);
  const [traced, setTraced] = useState<string | null>(null);
  const lit = traced === null ? new Set() : relatives(traced, lineage.links);

  function captionOf({ kind, name, connection, project, hidden }: Thing) {
    const state = kind === "flow" && flows?.find((flow) => flow.name === name)?.state;
    const remark = state || (kind === "dataset" && !project && !hidden && "missing");
    const home = connection ? ` on ${connection}` : project && project !== here ? ` in ${project}` : "";
    return `${sentence(kind)}${home}${remark ? ` · ${remark}` : ""}`;
  }

  function feedersOf(id: string) {
    const names = lineage.things.filter((thing) =>
      lineage.links.some(({ from, to }) => from === thing.id && to === id),
    );
    return names.length > 0 && `Fed by ${names.map(({ name }) => name).join(", ")}`;
  }

  return (
    <div className={styles.frame} role="group" aria-label="Lineage graph" tabIndex={0}>
      <div className={styles.canvas} style={size}>
        <svg {...size} aria-hidden>
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0,0 L8,4 L0,8 z" fill="var(--muted)" />
          </marker>
          {curves.map(({ link, path }, index) => (
            <path
              key={index}
              d={path}
              markerEnd="url(#arrow)"
              strokeDasharray={link.lookup ? "4 4" : undefined}
              data-lit={(lit.has(link.from) && lit.has(link.to)) || undefined}
            />
          ))}
        </svg>
        {boxes.map(({ thing, left, top }) => {
          const { id, kind, name, project, connection } = thing;
          const Icon = kind === "job" ? CalendarClock : iconOf({ [kind]: name });
          const page = project
            ? pathIn(project, `${kind}s`, name)
            : connection && pathIn(here, "connections", connection);
          const box = {
            className: styles.box,
            style: { ...BOX, left, top },
            title: name,
            "data-kind": kind,
            "data-lit": lit.has(id) || undefined,
            onPointerEnter: () => setTraced(id),
            onPointerLeave: () => setTraced(null),
            onFocus: () => setTraced(id),
            onBlur: () => setTraced(null),
            children: (
              <>
                <Icon className="muted" />
                <span>
                  <b className="truncate">{name}</b>
                  <small className="truncate">{captionOf(thing)}</small>
                  <span className="visually-hidden">{feedersOf(id)}</span>
                </span>
              </>
            ),
          };
          return page ? <Link key={id} to={page} {...box} /> : <div key={id} tabIndex={0} {...box} />;
        })}
      </div>
    </div>
  );
}
