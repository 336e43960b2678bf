import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { ActionDialog, Button, Field, Input, Notice, TextArea } from "@/ui";

import { CorrectField, type Edit, stateOf } from "./CorrectField";
import { fieldsOf, parseOrKeep, type Reject, shown } from "./lines";
import { type Mend, MendDialog, MendOffer } from "./Mending";
import styles from "./Rejects.module.css";
import { correct, type Settlement, type Shown } from "./settling";
import { faultOf, keepingBreaks, type Known, valueOf } from "./typing";

const MOST_OFFERED = 20;

interface Props {
  flow: string;
  reject: Reject;
  among: Shown;
  onDone: (report: Settlement) => void;
  onClose: () => void;
}

export function CorrectDialog({ flow, reject, among, ...dialog }: Props) {
  const source = api.useQuery(
    "get",
    "/api/flows/{name}/rejects/fields",
    { params: { path: { name: flow }, query: { source: reject.source } } },
    { staleTime: 60_000 },
  );
  const [edits, setEdits] = useState(new Map<string, Edit>());
  const [added, setAdded] = useState<string[]>([]);
  const [whole, setWhole] = useState(shown(reject.record));

  const [mend, setMend] = useState<Mend | null>(null);

  const own = fieldsOf(reject.record);
  const values = new Map(own);
  const usual = new Map(source.data?.map(({ name, holds }) => [name, holds]));
  // A formula is rejected under the column that it writes, and names the one that it could not use.
  const blamed = [...values.keys()].find((name) => reject.reason.includes(` in ${name} `)) ?? reject.column;
  // A path is corrected inside the field that it leads into.
  const holder = blamed?.replace(/[.[].*/, "") ?? "";
  const atFault = blamed !== null && !values.has(blamed) && values.has(holder) ? holder : blamed;
  // Fields that other records have, or that the step missed, are there to be filled in.
  const missed = atFault !== null && reject.value === null ? [atFault] : [];
  const offered = [...missed, ...usual.keys()].filter((name) => !values.has(name)).slice(0, MOST_OFFERED);
  const fields = [...new Set([...values.keys(), ...offered, ...added])].map((name) => {
    const reason = name === atFault ? reject.reason : null;
    const known: Known = { old: values.get(name), usual: usual.get(name), reason };
    return { name, known, ...stateOf(known, edits.get(name)) };
  });

  const written = fieldsOf(parseOrKeep(whole)) ? parseOrKeep(whole) : whole;
  const isBroken = !own && typeof written === "string" && whole.trimStart().startsWith("{");
  const record = own
    ? Object.fromEntries(
        fields.map(({ name, known, text, type }) => [
          name,
          edits.has(name) ? valueOf(text, type) : known.old,
        ]),
      )
    : written;

  const correction = JSON.stringify({ origin: reject.origin, source: reject.source, record });
  const isReady = !source.isPending && !isBroken && !fields.some(({ text, type }) => faultOf(text, type));

  if (mend) return <MendDialog flow={flow} mend={mend} {...dialog} />;
  return (
    <ActionDialog
      help="correcting"
      {...dialog}
      title="Correct a record"
      description="It goes through the flow's steps again, as you leave it here. The record as it came is kept too."
      size="medium"
      action="Replay it"
      ready={isReady}
      run={() => correct(flow, correction, among)}
    >
      <div className={styles.why}>
        <Notice tone="changed">
          Step “{reject.step}” rejected it{blamed !== null && ` for ${blamed}`}: {reject.reason}
        </Notice>
      </div>
      {own ? (
        <>
          <div className={styles.fields}>
            {fields.map(({ name, known }) => (
              <CorrectField
                key={name}
                name={name}
                known={known}
                edit={edits.get(name)}
                onEdit={(edit) => setEdits(new Map(edits).set(name, edit))}
              />
            ))}
          </div>
          <NewField onAdd={(name) => setAdded([...added, name])} />
          {isReady && edits.size > 0 && <MendOffer flow={flow} correction={correction} onReview={setMend} />}
        </>
      ) : (
        <Field
          label="The record, as JSON"
          error={isBroken ? "It is not whole yet. Check its quotes, commas and closing brackets." : null}
        >
          <TextArea
            rows={10}
            value={whole}
            onChange={({ target }) => setWhole(keepingBreaks(whole, target.value))}
          />
        </Field>
      )}
    </ActionDialog>
  );
}

function NewField({ onAdd }: { onAdd: (name: string) => void }) {
  const [name, setName] = useState<string | null>(null);
  if (name === null) {
    return (
      <div>
        <Button icon={Plus} onClick={() => setName("")}>
          Add a field
        </Button>
      </div>
    );
  }
  const add = () => {
    if (name) onAdd(name);
    setName(null);
  };
  return (
    <Field label="What the new field is called">
      <div className="row">
        <Input
          autoFocus
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            add();
          }}
        />
        <Button onClick={add}>Add</Button>
      </div>
    </Field>
  );
}
