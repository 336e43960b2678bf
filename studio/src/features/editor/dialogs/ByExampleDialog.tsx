import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { http, type Schemas, unwrap } from "@/api/client";
import {
  Badge,
  Button,
  Checkbox,
  Dialog,
  Field,
  Input,
  Loading,
  Notice,
  plural,
  sentence,
  Table,
  Trouble,
  useDebounced,
} from "@/ui";
import { type Mapping, textOf } from "../draft/flow";
import { useEditor } from "../session";
import styles from "./ByExample.module.css";

type Row = Schemas["ExampleRow"];

const TYPING_ENDS_AFTER = 350;

/** Makes a column from what the user types into a few of its cells. */
export function ByExampleDialog({ columns, onClose }: { columns: string[]; onClose: () => void }) {
  const { project, inputView, sheet, add } = useEditor();
  const all = sheet?.grid.columns.map(({ name }) => name) ?? [];
  const [from, setFrom] = useState(columns);
  const [name, setName] = useState(() => unused(`${columns[0] ?? "column"}_new`, all));
  const [examples, setExamples] = useState<Record<number, string>>({});

  const asked = JSON.stringify({ from, column: name.trim() || "column", examples });
  const settled = useDebounced(asked, TYPING_ENDS_AFTER);
  const learning = useQuery({
    queryKey: ["learn", project, inputView, settled],
    queryFn: async ({ signal }) => {
      const body = { ...(JSON.parse(settled) as Schemas["LearnQuestion"]), view: inputView };
      const request = { params: { path: { project } }, body, signal };
      return {
        ...(await unwrap(http.POST("/api/projects/{project}/editor/learn", request))),
        from: body.from,
      };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
    staleTime: Infinity,
  });
  const lesson = learning.data;
  const isCurrent = settled === asked && learning.isSuccess && !learning.isPlaceholderData;
  const steps = (lesson?.steps ?? []) as Mapping[];

  function answer(row: number, text: string) {
    const others = Object.entries(examples).filter(([index]) => Number(index) !== row);
    setExamples(Object.fromEntries(text === "" ? others : [...others, [row, text]]));
  }
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="primary"
        disabled={!isCurrent || steps.length === 0 || !name.trim()}
        onClick={() => {
          add(steps);
          onClose();
        }}
      >
        {steps.length > 1 ? "Add the steps" : "Add the step"}
      </Button>
    </>
  );
  return (
    <Dialog
      help="learning"
      title="New column by example"
      description="Type what a cell should be. The others fill in; type over any that is wrong."
      size="large"
      actions={actions}
      onClose={onClose}
    >
      <div className={styles.split}>
        <div className={styles.side}>
          <Field
            label="Name"
            help={all.includes(name.trim()) ? "It replaces the column of this name." : null}
          >
            <Input value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
          <Field label="Made from" group>
            {all.map((column) => (
              <Checkbox
                key={column}
                label={column}
                checked={from.includes(column)}
                onChange={({ target }) =>
                  setFrom(all.filter((each) => (each === column ? target.checked : from.includes(each))))
                }
              />
            ))}
          </Field>
        </div>
        <div className={styles.main}>
          {learning.error && <Trouble error={learning.error} />}
          {lesson ? (
            <Table
              label="Examples"
              rows={lesson.rows}
              rowKey={({ row }) => row}
              columns={[
                { header: "Row", width: 56, end: true, cell: ({ row }) => row + 1 },
                ...lesson.from.map((header, index) => ({ header, cell: ({ cells }: Row) => cells[index] })),
                {
                  header: name.trim() || "New column",
                  width: "44%",
                  cell: (row) => <Answer row={row} typed={examples[row.row]} onType={answer} />,
                },
              ]}
            />
          ) : (
            <Loading />
          )}
          {lesson?.problem && <Notice tone="changed">{sentence(lesson.problem)}</Notice>}
          {lesson && lesson.doubted > 0 && (
            <Notice tone="changed">
              The examples do not settle {plural(lesson.doubted, "row")}. Choose or type a value in one that
              is marked.
            </Notice>
          )}
          {steps.length > 0 && (
            <ol className={styles.steps} aria-label="Steps found">
              {steps.map((step, index) => (
                <li key={index}>
                  <code>
                    {textOf(step.column)} = {textOf(step.expression)}
                  </code>
                </li>
              ))}
            </ol>
          )}
        </div>
      </div>
    </Dialog>
  );
}

function Answer(props: { row: Row; typed: string | undefined; onType: (row: number, text: string) => void }) {
  const { row, value, doubted, others } = props.row;
  return (
    <div className={styles.answer}>
      <Input
        aria-label={`Row ${row + 1} should be`}
        value={props.typed ?? ""}
        placeholder={value ?? ""}
        onChange={({ target }) => props.onType(row, target.value)}
      />
      {doubted && props.typed === undefined && (
        <div className={styles.choices}>
          <Badge tone="changed">{value === null ? "No value" : "Unsure"}</Badge>
          {[...(value === null ? [] : [value]), ...others].map((choice) => (
            <Button key={choice} onClick={() => props.onType(row, choice)}>
              {choice}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

function unused(stem: string, taken: string[]) {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}
