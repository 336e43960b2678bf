import { useEffect, useId, useRef, useState } from "react";
import type { Schemas } from "@/api/client";
import { Button, Checkbox, Field, helpForStep, Input, Loaded, Notice, sentence } from "@/ui";
import { nameOfSource, pathOf, type Pending } from "../pending";
import { faultsAt, type Remark, useForms, wordsOf } from "../queries";
import { useEditor } from "../session";
import { SidePanel } from "../SidePanel";
import { detailOf, titleOfStep } from "../steps/describe";
import { SourceForm, TargetForm } from "./EndForms";
import { Fields } from "./Fields";
import styles from "./Forms.module.css";
import { Group } from "./Group";
import { InputPicker } from "./InputPicker";
import { inFormWords, stepAdvisedBy } from "./problems";

/** The form of the step, source or target that is being changed. */
export function PendingPanel({ pending }: { pending: Pending }) {
  const { flow, wiring, sheet, apply, close, leaving, revise, nameSource } = useEditor();
  const id = useId();
  const forms = useForms();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    // After the menu that may have opened it has given the focus back.
    const timer = setTimeout(() => form.current?.querySelector<HTMLElement>("[data-start]")?.focus());
    return () => clearTimeout(timer);
  }, []);

  const problems = faultsAt(sheet?.problems, ...pathOf(flow, pending));
  // What is merely not filled in yet is no fault until the user tries to apply it.
  const general = problems.filter(({ path }) => path.length === 0 && (pending.tried || !pending.isNew));
  const fields = forms.data?.steps.find(({ op }) => op === pending.value.op)?.fields ?? [];
  const title = { source: "Source", targets: "Target", steps: titleOfStep(pending.value) }[pending.part];
  const help = { source: "source", targets: "target", steps: helpForStep(pending.value.op) } as const;
  const editing = { value: pending.value, onChange: revise, problems };
  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" form={id} variant="primary">
        Apply
      </Button>
    </>
  );
  return (
    <SidePanel title={title} help={help[pending.part]} onClose={() => leaving(close)} footer={footer}>
      <form
        id={id}
        ref={form}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          void apply();
        }}
      >
        <span data-start tabIndex={-1} className="visually-hidden">
          {title}
        </span>
        {general.map((problem, index) => (
          <Notice key={index} tone="invalid">
            {sentence(inFormWords(problem, fields))}
          </Notice>
        ))}
        <Loaded query={forms}>
          {(declared) =>
            ({
              source: <SourceForm fields={declared.source} {...editing} />,
              targets: <TargetForm fields={declared.target} {...editing} />,
              steps: <StepForm forms={declared} pending={pending} problems={problems} />,
            })[pending.part]
          }
        </Loaded>
        {pending.part !== "source" && <InputPicker pending={pending} problems={problems} />}
        {pending.part === "source" && (pending.isNew || wiring.sources.length > 1) && (
          <Field label="Name" help="What steps and targets call it.">
            <Input
              value={pending.name ?? ""}
              placeholder={nameOfSource(flow, { ...pending, name: undefined })}
              onChange={({ target }) => nameSource(target.value)}
            />
          </Field>
        )}
      </form>
    </SidePanel>
  );
}

function StepForm({
  forms,
  pending,
  problems,
}: {
  forms: Schemas["EditorForms"];
  pending: Pending;
  problems: Remark[];
}) {
  const { revise, prepare } = useEditor();
  const advised = problems.map(stepAdvisedBy).find(Boolean);
  const form = forms.steps.find(({ op }) => op === pending.value.op);
  const [isConditional, setConditional] = useState(pending.value.if !== undefined);
  const settings = [...(isConditional ? ["if"] : []), "on_error", "note", "id"].flatMap((key) =>
    forms.settings.filter(({ name }) => name === key),
  );
  const shown = [
    "input",
    ...[...(form?.fields ?? []), ...settings].flatMap(({ name, alias }) => [name, alias]),
  ];
  const elsewhere = problems.filter(({ path }) => path[0] !== undefined && !shown.includes(path[0]));
  const editing = { value: pending.value, onChange: revise, problems };
  return (
    <>
      <p className="muted">{form?.plain}</p>
      {elsewhere.map((problem, index) => (
        <Notice key={index} tone="invalid">
          {problem.path[0] === "op"
            ? sentence(inFormWords(problem, form?.fields ?? []))
            : `${sentence(wordsOf(problem))}. Mend it in the YAML.`}
        </Notice>
      ))}
      {advised && (
        <Notice tone="changed" action={<Button onClick={() => prepare(advised)}>Add it first</Button>}>
          This needs a step before it. {titleOfStep(advised)}: {detailOf(advised)}
        </Notice>
      )}
      <Fields fields={form?.fields ?? []} {...editing} />
      <Group
        label="Condition, errors, note and id"
        open={settings.some(({ name }) => name !== "id" && pending.value[name] !== undefined)}
      >
        <Checkbox
          label="Only for some rows"
          checked={isConditional}
          onChange={({ target }) => {
            setConditional(target.checked);
            if (pending.value.if !== undefined) revise({ ...pending.value, if: undefined });
          }}
        />
        <Fields fields={settings} {...editing} />
      </Group>
      {form?.example && (
        <Group label="The exact rules" open={false}>
          <p className={styles.help}>{form.help}</p>
          <code className={styles.example}>{form.example}</code>
        </Group>
      )}
    </>
  );
}
