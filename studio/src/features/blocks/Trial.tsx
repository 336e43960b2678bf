import { CircleAlert, FlaskConical } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useProject } from "@/shell/project";
import { Empty, Notice, Segments, Select, sentence, titleOf } from "@/ui";
import { effectOf } from "../editor/data/ViewBar";
import type { Flow, Mapping } from "../editor/draft/flow";
import { cutAt, outletAt } from "../editor/draft/graphEdits";
import { readsTopics } from "../editor/draft/naming";
import { wiringOf } from "../editor/draft/wiring";
import { arranged, readFlow, readYaml, writeYaml } from "../editor/draft/yaml";
import { Fields } from "../editor/forms/Fields";
import { SurroundingsContext } from "../editor/forms/surroundings";
import { DataGrid } from "../editor/grid/DataGrid";
import { remarksAt, useDatasets, useSheet, useTopics, type View, wordsOf } from "../editor/queries";
import styles from "./Blocks.module.css";
import { mappingOf } from "./definition";

const ROWS = [
  { value: "all", label: "All rows" },
  { value: "affected", label: "Affected" },
  { value: "rejected", label: "Rejected" },
] as const;

interface Props {
  /** The block's text as it was last checked, with its form if it passed. */
  checked?: { text: string; form?: Schemas["Form"] };
  fault?: string;
}

/** Runs the block, saved or not, on a sample. */
export function Trial({ checked, fault }: Props) {
  const project = useProject();
  const drafts = api.useQuery("get", "/api/projects/{project}/drafts", {
    params: { path: { project } },
  }).data;
  const groups = {
    draft: drafts?.map(({ name }) => name),
    dataset: useDatasets().data?.map(({ name }) => name),
    topic: useTopics().data,
  };
  const form = checked?.form;
  // The form and its values stay while the code is half typed.
  const [sound, setSound] = useState<{ text: string; form: Schemas["Form"] }>();
  if (form && checked.text !== sound?.text) setSound({ text: checked.text, form });

  const [chosen, setChosen] = useState<string>();
  const user = drafts?.find(({ flow }) => readFlow(flow)?.steps.some(({ op }) => op === sound?.form.op));
  const choice = chosen ?? (user ? `draft/${user.name}` : "");
  const [kind = "", name = ""] = choice.split("/");
  const format = api.useQuery(
    "get",
    "/api/projects/{project}/editor/topics/{topic}",
    { params: { path: { project, topic: name } } },
    { enabled: kind === "topic" },
  ).data?.format;
  const source = kind === "topic" ? format && { topic: name, format } : name && { dataset: name };
  const flow =
    kind === "draft"
      ? readFlow(drafts?.find((draft) => draft.name === name)?.flow ?? "")
      : source && { name: "trial", project, sources: { source }, steps: [], targets: [] };

  return (
    <section aria-label="Try it" className={styles.trial}>
      <div className={styles.bar}>
        <h2>Try it on</h2>
        <Select aria-label="Sample" value={choice} onChange={({ target }) => setChosen(target.value)}>
          <option value="">Choose a sample…</option>
          {Object.entries(groups).map(([group, names]) => (
            <optgroup key={group} label={`${titleOf(group)}s`}>
              {names?.map((each) => (
                <option key={each} value={`${group}/${each}`}>
                  {each}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
        <span className="muted truncate">Nothing is saved or written.</span>
      </div>
      {flow && sound ? (
        <Run key={choice} flow={flow} {...sound} fault={fault} />
      ) : fault ? (
        <Empty icon={CircleAlert} title="The block cannot run yet">
          {sentence(fault)}
        </Empty>
      ) : (
        <Empty icon={FlaskConical} title="See what it does before you save it">
          Choose a draft, a dataset or a topic above. The rows follow the block as you type.
        </Empty>
      )}
    </section>
  );
}

function Run({
  flow,
  text,
  form,
  fault,
}: {
  flow: Flow;
  text: string;
  form: Schemas["Form"];
  fault?: string;
}) {
  const project = useProject();
  // In a draft that uses the block it is tried in that place, and otherwise at the end.
  const used = flow.steps.findIndex(({ op }) => op === form.op);
  const wiring = wiringOf(flow);
  const start = cutAt(flow, wiring.steps[used]?.inputs[0] ?? outletAt(wiring, { index: flow.steps.length }));
  const before = start.steps;
  const [given, setGiven] = useState<Mapping>(flow.steps[used] ?? {});
  const [show, setShow] = useState<(typeof ROWS)[number]["value"]>("all");
  const step = { op: form.op, ...Object.fromEntries(form.fields.map(({ name }) => [name, given[name]])) };

  const viewOf = (steps: Mapping[]): View => ({
    flow: writeYaml(arranged({ ...start, blocks: [mappingOf(readYaml(text))], steps })),
    steps: steps.length,
    sample: readsTopics(flow) ? "newest" : "first",
    take: 0,
  });
  const view = viewOf([...before, step]);
  const report = useSheet(view).data;
  const own = remarksAt(report?.problems, "steps", before.length);
  const unfilled = form.fields.find(({ name, required }) => required && given[name] === undefined);
  const elsewhere = [
    ...own.filter(({ path }) => !unfilled && !form.fields.some(({ name }) => name === path[0])),
    ...(report?.problems.filter(({ path }) => path[0] !== "steps") ?? []),
  ][0];
  const trouble = fault ?? (elsewhere && wordsOf(elsewhere));
  const effect = unfilled
    ? `Fill in ${titleOf(unfilled.name)} to run the block.`
    : own.length > 0
      ? "The block does not take these values."
      : report && sentence(effectOf(report, view.steps));
  const surroundings = { project, flow, inputView: viewOf(before), pending: null, apply: async () => false };
  return (
    <>
      {form.fields.length > 0 && (
        <div className={styles.fields}>
          <SurroundingsContext value={surroundings}>
            <Fields fields={form.fields} value={given} onChange={setGiven} problems={own} />
          </SurroundingsContext>
        </div>
      )}
      {trouble ? (
        <div className={styles.section}>
          <Notice tone="invalid">{sentence(trouble)}</Notice>
        </div>
      ) : (
        <>
          <div className={styles.effect}>
            <span role="status" className="grow truncate">
              {effect}
            </span>
            <Segments label="Rows to preview" value={show} options={ROWS} onChange={setShow} />
          </div>
          <DataGrid view={view} showing={{ show, of: null }} />
        </>
      )}
    </>
  );
}
