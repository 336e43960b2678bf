import { useState } from "react";
import { http, rawBody, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import { ActionDialog, Checkbox, Field, Input, Segments } from "@/ui";
import { KINDS } from "./kinds";

type KindName = keyof typeof KINDS;

interface Props {
  /** Without one, it makes a new connection. */
  connection?: Schemas["ConnectionReport"];
  onSaved: (name: string) => void;
  onClose: () => void;
}

const OPTIONS = Object.entries(KINDS).map(([value, { label }]) => ({ value: value as KindName, label }));

export function ConnectionDialog({ connection: old, onSaved, onClose }: Props) {
  const project = useProject();
  const [name, setName] = useState(old?.name ?? "");
  const [kindName, setKindName] = useState<KindName>(old ? "url" : "postgresql");
  const [parts, setParts] = useState<Record<string, string>>({ url: old?.url ?? "" });
  const [secret, setSecret] = useState(old?.secret ?? "");
  const [writes, setWrites] = useState(old?.access === "write");
  const kind = KINDS[kindName];

  function save(headers: Record<string, string>) {
    const definition = {
      url: kind.url(Object.fromEntries(Object.entries(parts).map(([key, text]) => [key, text.trim()]))),
      secret: (kind.secret && secret.trim()) || undefined,
      access: writes ? "write" : "read",
      description: old?.description ?? undefined,
    };
    return unwrap(
      http.PUT("/api/projects/{project}/connections/{name}", {
        params: { path: { project, name: name.trim() }, query: { replace: old !== undefined } },
        ...rawBody(JSON.stringify(definition), "application/yaml", headers),
      }),
    );
  }

  return (
    <ActionDialog
      title={old ? `Change ${old.name}` : "New connection"}
      action="Save and test"
      ready={name.trim() !== ""}
      about={old}
      run={save}
      onDone={() => onSaved(name.trim())}
      onClose={onClose}
    >
      {!old && (
        <>
          <Field label="Name" help="Flows and jobs know it by this.">
            <Input value={name} placeholder="warehouse" onChange={({ target }) => setName(target.value)} />
          </Field>
          <Segments label="Kind" value={kindName} options={OPTIONS} onChange={setKindName} />
        </>
      )}
      {kind.parts.map(({ key, label, example, help, optional }) => (
        <Field key={key} label={label} help={help}>
          <Input
            required={!optional}
            placeholder={example}
            value={parts[key] ?? ""}
            onChange={({ target }) => setParts({ ...parts, [key]: target.value })}
          />
        </Field>
      ))}
      {kind.secret && (
        <Field
          label="Name of its secret"
          help={`Not the ${kind.secret} itself. For the name shop, start the server with the ${kind.secret} in REFINERY_SECRET_SHOP.`}
        >
          <Input value={secret} onChange={({ target }) => setSecret(target.value)} />
        </Field>
      )}
      <Checkbox
        label="Flows and jobs may write to it"
        checked={writes}
        onChange={({ target }) => setWrites(target.checked)}
      />
    </ActionDialog>
  );
}
