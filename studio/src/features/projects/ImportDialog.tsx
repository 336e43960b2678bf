import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { http, rawBody, type Schemas, unwrap } from "@/api/client";
import {
  ActionDialog,
  announce,
  Badge,
  Checkbox,
  Field,
  FileDrop,
  Input,
  Loading,
  Message,
  Notice,
  sentence,
  Table,
  titleOf,
  Trouble,
  useDebounced,
} from "@/ui";

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const [chosen, setChosen] = useState<{ file: File; at: number }>();
  const [typed, setTyped] = useState("");
  const [agreedTo, setAgreedTo] = useState<string>();
  const settled = useDebounced(typed, 400);
  const as = settled.trim() || undefined;
  const zip = rawBody(chosen?.file ?? "", "application/zip");
  const planning = useQuery({
    queryKey: ["import-plan", chosen?.at, as],
    queryFn: () => unwrap(http.POST("/api/import-plans", { params: { query: { as } }, ...zip })),
    enabled: chosen !== undefined,
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
  const plan = typed === settled && !planning.error ? planning.data : undefined;
  const loses = plan?.items.some(({ loss }) => loss) ?? false;
  const force = loses && agreedTo === plan?.id;

  async function run() {
    try {
      return await unwrap(
        http.POST("/api/projects", { params: { query: { as, plan: plan?.id, force } }, ...zip }),
      );
    } catch (failure) {
      void planning.refetch();
      throw failure;
    }
  }

  return (
    <ActionDialog
      help="importing"
      title="Import a project"
      description="Nothing changes until you have seen what would. Its flows start at once."
      size="medium"
      action="Import"
      danger={loses}
      ready={plan !== undefined && loses === force}
      run={run}
      onDone={({ name }) => announce({ message: `The project ${name} is imported`, notes: [] })}
      onClose={onClose}
    >
      <FileDrop
        label={chosen?.file.name ?? "Drop an export here, or click to choose one"}
        hint=".zip"
        onFile={(file) => setChosen({ file, at: Date.now() })}
      />
      <Field
        label="Import it as"
        help="Another name makes a copy. Beside its original, that gets its own flows, datasets and targets."
      >
        <Input
          value={typed}
          placeholder="The name in the export"
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      {chosen && !plan && (planning.error ? <Trouble error={planning.error} /> : <Loading />)}
      {plan && <Plan plan={plan} />}
      {loses && (
        <Checkbox
          label="Go ahead, though that cannot be undone"
          checked={force}
          onChange={({ target }) => setAgreedTo(target.checked ? plan?.id : undefined)}
        />
      )}
    </ActionDialog>
  );
}

function Plan({ plan: { project, items, notes } }: { plan: Schemas["ImportPlan"] }) {
  const changed = items.filter(({ action }) => action !== "keep");
  return (
    <>
      {changed.length > 0 && (
        <Table
          label={`What changes in ${project}`}
          rows={changed}
          rowKey={({ kind, name }) => `${kind}/${name}`}
          columns={[
            { header: "Kind", cell: ({ kind }) => titleOf(kind) },
            {
              header: "Name",
              cell: ({ name, effects }) => (
                <>
                  {name}
                  {effects.map((effect) => (
                    <p key={effect} className="muted" style={{ whiteSpace: "normal" }}>
                      {sentence(effect)}
                    </p>
                  ))}
                </>
              ),
            },
            {
              header: "Change",
              cell: ({ action }) =>
                action === "create" ? (
                  <Badge tone="valid">New</Badge>
                ) : (
                  <Badge tone="changed">Replaced</Badge>
                ),
            },
          ]}
        />
      )}
      <p className="muted">
        {changed.length === 0
          ? `The project ${project} has all of this already.`
          : `All else in ${project} stays as it is.`}
      </p>
      {notes.length > 0 && (
        <Notice tone="accent">
          {notes.map((note) => (
            <p key={note}>{sentence(note)}</p>
          ))}
        </Notice>
      )}
      {items.map(
        ({ kind, name, loss }) =>
          loss && (
            <Notice key={`${kind}/${name}`} tone="changed">
              <Message text={sentence(loss.replace(/^\S+\.yaml: /, ""))} />
            </Notice>
          ),
      )}
    </>
  );
}
