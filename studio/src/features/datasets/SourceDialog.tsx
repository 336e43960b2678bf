import { useState } from "react";
import { useNavigate } from "react-router";
import { http, rawBody, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { ActionDialog, announce, Checkbox, Field, Input, useConsent } from "@/ui";
import type { Mapping } from "../editor/draft/flow";
import { isStream, nameOf, placeOf, slug } from "../editor/draft/naming";
import { writeYaml } from "../editor/draft/yaml";
import { SourcePicker } from "../editor/forms/SourcePicker";
import { requireFree, useReplaced } from "./loading";

interface Props {
  /** Without one, the source becomes a new dataset. */
  replacing?: string;
  source?: Mapping;
  onClose: () => void;
}

/** Fills a dataset from a table, a query, a topic or a flow's output. */
export function SourceDialog({ replacing, source: given = { table: "" }, onClose }: Props) {
  const project = useProject();
  const navigate = useNavigate();
  const [source, setSource] = useState(given);
  const [typed, setTyped] = useState<string | null>(null);
  const [follow, setFollow] = useState(true);
  const chosen = nameOf(source) !== "";
  const name = replacing ?? typed ?? (chosen && placeOf(source) !== "query" ? slug(nameOf(source)) : "");

  const consent = useConsent();
  const replaced = useReplaced(replacing);

  async function load(force: boolean, headers: Record<string, string>) {
    if (!replacing) await requireFree(name);
    return unwrap(
      http.PUT("/api/datasets/{name}/source", {
        params: { path: { name }, query: { project: replacing ? undefined : project, follow, force } },
        ...rawBody(writeYaml(source), "application/yaml", headers),
      }),
    );
  }

  return (
    <ActionDialog
      title={replacing ? `Replace the rows of ${name}` : "New dataset"}
      description="It takes a table's rows as they are now, or a topic's latest record for each key."
      action={replacing ? "Replace" : "Create"}
      ready={chosen && name !== ""}
      about={replaced}
      run={(headers) => consent.attempt((force) => load(force, headers))}
      onDone={(verdict) => {
        announce(verdict);
        void navigate(pathIn(project, "datasets", name));
      }}
      onClose={onClose}
    >
      {consent.box}
      <SourcePicker places={["table", "topic", "flow"]} value={source} onChange={setSource} />
      {isStream(source) && (
        <Checkbox
          label="Keep it up to date"
          checked={follow}
          onChange={({ target }) => setFollow(target.checked)}
        />
      )}
      {!replacing && (
        <Field label="Name">
          <Input value={name} onChange={({ target }) => setTyped(target.value.trim())} />
        </Field>
      )}
    </ActionDialog>
  );
}
