import { useState } from "react";
import { ActionDialog, Field, Input, TextArea } from "@/ui";
import { fieldsOf, parseExactly, parseOrKeep, type Reject, shown } from "./lines";
import styles from "./Rejects.module.css";
import { correct, type Settlement } from "./settling";

interface Props {
  flow: string;
  reject: Reject;
  onDone: (reports: Settlement[]) => void;
  onClose: () => void;
}

/** What is typed over a text stays text. Over anything else, it is the number or the like that it spells. */
function typedOver(old: unknown, text: string): unknown {
  if (typeof old === "string") return text;
  return text === "" ? null : parseOrKeep(text);
}

export function CorrectDialog({ flow, reject, ...dialog }: Props) {
  const fields = fieldsOf(reject.record);
  const [edits, setEdits] = useState(new Map<string, string>());
  const [whole, setWhole] = useState(shown(reject.record));

  function corrected() {
    if (!fields) return parseExactly(whole);
    return Object.fromEntries(
      fields.map(([name, value]) => {
        const text = edits.get(name);
        return [name, text === undefined ? value : typedOver(value, text)];
      }),
    );
  }

  return (
    <ActionDialog
      {...dialog}
      title="Correct a record"
      description="It goes through the flow's steps again, as you leave it here. The record as it came is kept too."
      size="medium"
      action="Replay it"
      run={() => correct(flow, JSON.stringify({ origin: reject.origin, record: corrected() }))}
    >
      {fields ? (
        <div className={styles.fields}>
          {fields.map(([name, value]) => (
            <Field
              key={name}
              label={name}
              error={name === reject.column && !edits.has(name) ? reject.reason : null}
            >
              <Input
                value={edits.get(name) ?? (value === null ? "" : shown(value))}
                placeholder={value === null ? "missing" : undefined}
                onChange={({ target }) => setEdits(new Map(edits).set(name, target.value))}
              />
            </Field>
          ))}
        </div>
      ) : (
        <Field label="The record, as JSON" help={reject.reason}>
          <TextArea rows={10} value={whole} onChange={({ target }) => setWhole(target.value)} />
        </Field>
      )}
    </ActionDialog>
  );
}
