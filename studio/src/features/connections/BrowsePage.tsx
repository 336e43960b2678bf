import {
  ChevronRight,
  Columns3,
  Database,
  File,
  Folder,
  FolderOpen,
  Table2,
  WandSparkles,
} from "lucide-react";
import { Fragment, useState } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { api, type Schemas } from "@/api/client";
import { Found } from "@/shell/Found";
import { useProject } from "@/shell/project";
import { Ago, Button, Empty, Loaded, Notice, Page, Table } from "@/ui";
import { NewDraftDialog } from "../editor";
import type { Mapping } from "../editor/draft/flow";
import { inProject } from "../jobs/definition";

const ICONS = { folder: Folder, file: File, schema: Database, table: Table2, column: Columns3 };
const bytes = new Intl.NumberFormat("en", {
  notation: "compact",
  style: "unit",
  unit: "byte",
  unitDisplay: "narrow",
});
// The compact form of a billion is B.
const formatSize = (size: number) => bytes.format(size).replace("BB", "GB");

/** The address holds each path on the way down, as only the server knows how one leads to the next. */
const searchOf = (trail: string[]) => `?${new URLSearchParams(trail.map((path) => ["path", path]))}`;

export function BrowsePage() {
  const project = useProject();
  const name = useParams().connection ?? "";
  const trail = useSearchParams()[0].getAll("path");
  const [source, setSource] = useState<Mapping | null>(null);
  const connection = api.useQuery(
    "get",
    "/api/projects/{project}/connections/{name}",
    inProject(project, name),
  );
  const listing = api.useQuery("get", "/api/projects/{project}/connections/{name}/browse", {
    params: { path: { project, name }, query: { path: trail.at(-1) } },
  });

  function nameCell({ name, kind, path }: Schemas["ListingItem"]) {
    const Icon = ICONS[kind];
    return (
      <span className="row">
        <Icon className="muted" />
        {kind === "file" || kind === "column" ? name : <Link to={searchOf([...trail, path])}>{name}</Link>}
      </span>
    );
  }

  return (
    <Found query={connection} section="connections">
      {({ place }) => (
        <Page title={name} description={place?.replace(/^the /, "The ")}>
          {trail.length > 0 && (
            <nav className="row" aria-label="Path">
              <Link to="?">{name}</Link>
              {trail.map((path, depth) => (
                <Fragment key={depth}>
                  <ChevronRight className="muted" />
                  <Link to={searchOf(trail.slice(0, depth + 1))}>
                    {path.slice(trail[depth - 1]?.length).replace(/^[./]|\/$/g, "") || path}
                  </Link>
                </Fragment>
              ))}
            </nav>
          )}
          {listing.data?.truncated && <Notice>There is more here than is shown.</Notice>}
          <Loaded query={listing}>
            {({ items }) =>
              items.length === 0 ? (
                <Empty icon={FolderOpen} title="Nothing is here">
                  It is empty, or this connection may not see what it holds.
                </Empty>
              ) : (
                <Table
                  label="Contents"
                  rows={items}
                  rowKey={(_, index) => index}
                  columns={[
                    { header: "Name", cell: nameCell },
                    {
                      header: "Type",
                      cell: ({ kind, type }) => <span className="muted">{type ?? kind}</span>,
                    },
                    { header: "Size", end: true, cell: ({ size }) => size != null && formatSize(size) },
                    {
                      header: "Changed",
                      end: true,
                      cell: ({ modified }) => modified && <Ago time={modified} />,
                    },
                    {
                      header: "Actions",
                      end: true,
                      unlabelled: true,
                      cell: ({ kind, path }) =>
                        (kind === "file" || kind === "table") && (
                          <Button
                            icon={WandSparkles}
                            onClick={() => setSource({ connection: name, [kind]: path })}
                          >
                            Clean or explore
                          </Button>
                        ),
                    },
                  ]}
                />
              )
            }
          </Loaded>
          {source && <NewDraftDialog source={source} onClose={() => setSource(null)} />}
        </Page>
      )}
    </Found>
  );
}
