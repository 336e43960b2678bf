import { yaml } from "@codemirror/lang-yaml";
import { Field, Input, Notice, Segments, Select, sentence, titleOf } from "@/ui";
import { CodeEditor } from "@/ui/CodeEditor";
import { type Mapping, textOf, unquoted } from "../editor/draft/flow";
import { colouring } from "../editor/forms/ExpressionInput";
import { useForms } from "../editor/queries";
import styles from "./Blocks.module.css";
import { type Definition, type Fault, HANDLERS, mappingOf } from "./definition";
import { Inputs, Outputs } from "./Signature";
import { TECHNOLOGIES } from "./technologies";

const PLACED = [
  "name",
  "description",
  "category",
  "technology",
  "licence",
  "code",
  "inputs",
  "outputs",
  "handlers",
  "limits",
];
const HANDLER_HELP = {
  start: "Run on each row before the code.",
  error: "Run on a row that the code rejects, which then goes on. key('Constants.error.reason') says why.",
  finish: "Run on each row that leaves the code or the error handler.",
};
const LIMITS = {
  rows: { example: "such as 20", help: "The most it may make of one row." },
  time: { example: "such as 500ms", help: "Processor time for a row." },
  memory: { example: "such as 64m", help: "Memory for a row." },
};

interface Props {
  definition: Definition;
  onChange: (definition: Definition) => void;
  faults: Fault[];
  /** Flows know a saved block by its name, which therefore stays. */
  isSaved: boolean;
}

export function BlockForm({ definition, onChange, faults, isSaved }: Props) {
  const { plain, code, handlers } = definition;
  const technology = textOf(plain.technology);
  const limits = mappingOf(plain.limits);
  const categories = new Set([...(useForms().data?.steps.map(({ category }) => category) ?? []), "code"]);
  const set = (keys: Mapping) => onChange({ ...definition, plain: { ...plain, ...keys } });
  const errorAt = (...keys: string[]) =>
    faults.find(({ path }) => keys.every((key, index) => path[index] === key))?.message;
  const textInput = (key: string, placeholder: string, otherwise?: string) => (
    <Input
      placeholder={placeholder}
      readOnly={key === "name" && isSaved}
      value={textOf(plain[key])}
      onChange={({ target }) => set({ [key]: target.value || otherwise })}
    />
  );

  function changeTechnology(next: string) {
    const untouched = code === TECHNOLOGIES[technology]?.starter;
    onChange({
      ...definition,
      plain: { ...plain, technology: next, limits: next === "javascript" ? limits : { rows: limits.rows } },
      code: untouched ? (TECHNOLOGIES[next]?.starter ?? "") : code,
    });
  }

  return (
    <>
      <div className={styles.section}>
        {faults
          .filter(({ path }) => !PLACED.includes(path[0] ?? ""))
          .map(({ message }, index) => (
            <Notice key={index} tone="invalid">
              {sentence(message)}. Mend it in the YAML.
            </Notice>
          ))}
        <div className={styles.columns}>
          <Field label="Name" error={errorAt("name")}>
            {textInput("name", "such as add_vat", "")}
          </Field>
          <Field label="Category" error={errorAt("category")}>
            <Select
              value={textOf(plain.category) || "code"}
              onChange={({ target }) => set({ category: target.value })}
            >
              {[...categories].map((category) => (
                <option key={category} value={category}>
                  {titleOf(category)}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Licence or owner" error={errorAt("licence")}>
            {textInput("licence", "such as MIT, or Finance")}
          </Field>
        </div>
        <Field label="Description" error={errorAt("description")}>
          {textInput("description", "What it does, for the menu of operations", "")}
        </Field>
      </div>

      <div className={styles.section}>
        <div className="row">
          <h2 className="grow">Technology</h2>
          <Segments
            label="Technology"
            value={technology}
            options={Object.entries(TECHNOLOGIES).map(([value, { label }]) => ({ value, label }))}
            onChange={changeTechnology}
          />
        </div>
        <Field
          label="Code"
          group
          help={TECHNOLOGIES[technology]?.help}
          error={errorAt("code") ?? errorAt("technology")}
        >
          <CodeEditor
            key={technology}
            label="Code"
            look="box"
            value={code}
            extensions={technology === "steps" ? yaml() : colouring}
            onChange={(next) => onChange({ ...definition, code: next })}
          />
        </Field>
      </div>

      <Inputs
        rows={definition.inputs}
        error={errorAt("inputs")}
        onChange={(inputs) => onChange({ ...definition, inputs })}
      />
      <Outputs
        rows={definition.outputs}
        error={errorAt("outputs")}
        onChange={(outputs) => onChange({ ...definition, outputs })}
      />

      <details className={styles.section} open={plain.handlers !== undefined || undefined}>
        <summary>Handlers</summary>
        <div className="stack">
          {HANDLERS.map((key) => (
            <Field
              key={key}
              label={`Steps at ${key}`}
              group
              help={HANDLER_HELP[key]}
              error={errorAt("handlers", key)}
            >
              <CodeEditor
                label={`Steps at ${key}`}
                look="box"
                placeholder="such as - {op: trim, column: $column}"
                extensions={yaml()}
                value={handlers[key] ?? ""}
                onChange={(next) => onChange({ ...definition, handlers: { ...handlers, [key]: next } })}
              />
            </Field>
          ))}
        </div>
      </details>

      <div className={styles.section}>
        <h2>Limits</h2>
        <div className={styles.columns}>
          {Object.entries(LIMITS).map(([key, { example, help }]) => {
            const off = key !== "rows" && technology !== "javascript" && limits[key] === undefined;
            return (
              <Field
                key={key}
                label={titleOf(key)}
                help={off ? "For JavaScript only." : help}
                error={errorAt("limits", key)}
              >
                <Input
                  disabled={off}
                  placeholder={off ? undefined : example}
                  value={textOf(limits[key])}
                  onChange={({ target }) =>
                    set({ limits: { ...limits, [key]: target.value ? unquoted(target.value) : undefined } })
                  }
                />
              </Field>
            );
          })}
        </div>
      </div>
    </>
  );
}
