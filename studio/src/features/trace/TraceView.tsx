import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { Badge, Card, Notice, sentence, Table, type Tone } from "@/ui";
import type { Mapping } from "../editor/draft/flow";
import { detailOf } from "../editor/steps/describe";
import { parseOrKeep } from "../rejects/lines";
import { RecordText } from "../rejects/RecordText";
import { useTraceAddress } from "./address";
import { Outputs } from "./Outputs";
import styles from "./Trace.module.css";

type Trace = Schemas["TraceReport"];
type Step = Schemas["TraceStep"];

const RESULTS: Record<Trace["result"], string> = {
  out: "Written",
  filtered: "Filtered out",
  rejected: "Rejected",
  pending: "On its way",
  unread: "Not read",
  unknown: "Its end cannot be known",
};

const TONES: Partial<Record<Step["outcome"], Tone>> = {
  written: "valid",
  filtered: "accent",
  rejected: "invalid",
  unknown: "changed",
};

function headline({ result, step }: Trace) {
  if (step == null || (result === "out" && step === "target")) return RESULTS[result];
  return result === "out" ? `Taken in by ${step}` : `${RESULTS[result]} at ${step}`;
}

export function TraceView({ flow, trace }: { flow: string; trace: Trace }) {
  const addressOf = useTraceAddress(flow);
  const facts = [
    trace.origin,
    trace.key != null && `key ${trace.key}`,
    trace.version != null && `version ${trace.version}`,
    ...Object.entries(trace.datasets).map(([name, version]) => `dataset ${name}, version ${version}`),
  ];
  return (
    <>
      <Card title={headline(trace)}>
        <p className={`muted ${styles.text}`}>{facts.filter(Boolean).join(" · ")}</p>
        {trace.record != null && <RecordText record={parseOrKeep(trace.record)} column={null} />}
      </Card>
      {trace.notes.map((note) => (
        <Notice key={note}>{sentence(note)}.</Notice>
      ))}
      {trace.steps.length > 0 && (
        <Table
          label="Steps"
          rows={trace.steps}
          rowKey={(_step, index) => index}
          columns={[
            { header: "Step", width: "35%", cell: (step) => <StepName {...step} /> },
            {
              header: "Outcome",
              width: 100,
              cell: ({ outcome }) => <Badge tone={TONES[outcome]}>{sentence(outcome)}</Badge>,
            },
            { header: "What it did", cell: (step) => <Changes {...step} /> },
          ]}
        />
      )}
      {trace.outputs.length > 0 && <Outputs label="Its outputs" outputs={trace.outputs} />}
      {trace.others.length > 0 && (
        <p className={styles.others}>
          Earlier records with this key:
          {trace.others.map((origin) => (
            <Link key={origin} to={addressOf(origin)}>
              {origin}
            </Link>
          ))}
        </p>
      )}
    </>
  );
}

function StepName({ id, definition }: Step) {
  return (
    <div className={styles.text}>
      <b>{id}</b> {definition && <span className="muted">{detailOf(JSON.parse(definition) as Mapping)}</span>}
    </div>
  );
}

function Changes({ note, changes }: Step) {
  return (
    <div className={styles.changes}>
      {note != null && <p>{sentence(note)}</p>}
      {changes.map(({ column, before, after, known }, index) => (
        <p key={index}>
          <span className="muted">{column}</span>{" "}
          {known ? (
            <>
              <Value text={before} /> → <Value text={after} isNew />
            </>
          ) : (
            <i>not known</i>
          )}
        </p>
      ))}
    </div>
  );
}

const Value = ({ text, isNew }: { text?: string | null; isNew?: boolean }) =>
  text == null ? <i>absent</i> : <code className={isNew ? styles.changed : undefined}>{text}</code>;
