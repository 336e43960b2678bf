import { useState } from "react";
import { useNavigate } from "react-router";
import { ApiFailure, http, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { ActionDialog, announce, Field, Input, plural } from "@/ui";
import { editFlow } from "../editor/draft/yaml";
import styles from "./Flows.module.css";
import { Losses } from "./Losses";
import { named, publish, type Status } from "./queries";

type Start = "earliest" | "latest";

const remove = (name: string) => unwrap(http.DELETE("/api/flows/{name}", named(name)));

/** The old flow goes only once the new one is accepted. */
async function replace(from: string, to: string, start: Start) {
  if ((await unwrap(http.GET("/api/flows"))).some(({ name }) => name === to)) {
    throw new Error("A flow has this name already, here or in another project. Choose another.");
  }
  const text = (await unwrap(http.GET("/api/flows/{name}/versions", named(from)))).at(-1)?.text ?? "";
  try {
    await publish(
      to,
      editFlow(text, (flow) => ({ ...flow, name: to, source: { ...flow.source, start } })),
    );
  } catch (failure) {
    // A refused text is remembered as a failed flow.
    if (failure instanceof ApiFailure && failure.problems.length > 0) await remove(to);
    throw failure;
  }
  const { notes } = await remove(from).catch((cause: Error) => {
    throw new Error(`${to} is published, but ${from} runs too, so delete it now: ${cause.message}`);
  });
  return { message: `${from} is now ${to}`, notes };
}

export function RenameDialog({ flow, onClose }: { flow: Status; onClose: () => void }) {
  const project = useProject();
  const navigate = useNavigate();
  const [typed, setTyped] = useState(flow.name);
  const [start, setStart] = useState<Start | null>(null);
  const name = typed.trim();
  const choices: [Start, string, string][] = [
    [
      "earliest",
      "At the beginning of its source",
      "Nothing that the source still holds is missed, but the targets get all of it a second time.",
    ],
    [
      "latest",
      "With records that arrive from now on",
      `What waits to be read (${plural(flow.lag, "record")} now) is skipped. Those that arrive in the seconds of the change may be missed or written twice.`,
    ],
  ];
  return (
    <ActionDialog
      title={`Rename ${flow.name}`}
      description="A flow's place in its source belongs to its name. Renaming publishes the same steps as a new flow, which runs at once, and deletes this one."
      size="medium"
      action="Publish anew and delete this one"
      danger
      ready={start !== null && name !== "" && name !== flow.name}
      run={() => replace(flow.name, name, start ?? "earliest")}
      onDone={(verdict) => {
        announce(verdict);
        void navigate(pathIn(project, "flows", name));
      }}
      onClose={onClose}
    >
      <Field label="New name" help="A draft keeps the old name; publishing it would start a second flow.">
        <Input value={typed} onChange={({ target }) => setTyped(target.value)} />
      </Field>
      <Field label="Where the new flow begins" group>
        {choices.map(([value, title, effect]) => (
          <label key={value} className={styles.choice}>
            <input type="radio" name="start" checked={start === value} onChange={() => setStart(value)} />
            {title}
            <span className="muted">{effect}</span>
          </label>
        ))}
      </Field>
      <h3>What is lost</h3>
      <Losses flow={flow} />
    </ActionDialog>
  );
}
