import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { useProject } from "@/shell/project";
import { Button, Checkbox, Dialog, Field, Input } from "@/ui";
import type { Mapping } from "../draft/flow";
import { flowNameFor, freeName, isStream, nameOf, targetFor } from "../draft/naming";
import { useDrafts } from "../draft/useDrafts";
import { writeYaml } from "../draft/yaml";
import { SourcePicker } from "../forms/SourcePicker";
import { useTopics } from "../queries";

/** Starts a draft, from a source that may be chosen already. */
export function NewDraftDialog({
  source: given = { file: "" },
  onClose,
}: {
  source?: Mapping;
  onClose: () => void;
}) {
  const project = useProject();
  const drafts = useDrafts();
  const [source, setSource] = useState(given);
  const [analysis, setAnalysis] = useState(false);
  const [typed, setTyped] = useState<string | null>(null);

  // Publishing under the name of another flow, in any project, would replace it.
  const flows = api.useQuery("get", "/api/flows");
  const held = api.useQuery("get", "/api/projects/{name}", { params: { path: { name: project } } });
  const topics = useTopics(isStream(source));
  const taken = [
    ...(flows.data?.map(({ name }) => name) ?? []),
    ...(held.data?.holds.drafts ?? []),
    ...(held.data?.holds.jobs ?? []),
  ];
  const chosen = nameOf(source) !== "";
  const name = typed ?? (chosen ? freeName(flowNameFor(source, analysis), taken) : "");
  const target = targetFor(source, name.trim(), project, topics.data ?? []);

  const creation = useMutation({
    mutationFn: async () => {
      if (taken.includes(name.trim()))
        throw new Error("a draft, flow or job has this name already; choose another");
      const flow = writeYaml({
        name: name.trim(),
        project: project === "default" ? undefined : project,
        source,
        targets: analysis ? undefined : [target],
      });
      await drafts.create(name.trim(), { flow, extras: {} });
      await drafts.show(name.trim());
    },
    meta: { inline: true },
  });

  const loading = flows.isLoading || held.isLoading || topics.isLoading;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        type="submit"
        variant="primary"
        disabled={!chosen || !name.trim() || loading}
        busy={creation.isPending}
      >
        Start preparing
      </Button>
    </>
  );
  return (
    <Dialog
      help="newDraft"
      title="Prepare data"
      description="Nothing is written until you publish or run it."
      onClose={onClose}
      onSubmit={creation.mutate}
      actions={actions}
    >
      <SourcePicker value={source} onChange={setSource} />
      <Field
        label="Name"
        error={creation.error?.message}
        help={chosen && !analysis && `It will write ${nameOf(target)}. You can change that later.`}
      >
        <Input value={name} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <Checkbox
        label="Only analyse it, with no target"
        checked={analysis}
        onChange={(event) => setAnalysis(event.target.checked)}
      />
    </Dialog>
  );
}
