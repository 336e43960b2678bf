import { Footprints } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { api } from "@/api/client";
import { Button, Empty, ErrorState, Input, Loaded, Loading, Segments } from "@/ui";
import { named, type Status } from "../flows/queries";
import { Outputs } from "./Outputs";
import styles from "./Trace.module.css";
import { TraceView } from "./TraceView";

const WAYS = [
  { value: "origin", label: "Origin" },
  { value: "key", label: "Key" },
] as const;

type Way = (typeof WAYS)[number]["value"];

/** Why one record came out as it did, or not at all. What is asked for is in the address. */
export function TraceTab({ flow }: { flow: Status }) {
  const [params, setParams] = useSearchParams();
  const way = params.has("key") ? "key" : "origin";
  const text = params.get(way);
  const trace = api.useQuery(
    "get",
    "/api/flows/{name}/trace",
    { params: { path: { name: flow.name }, query: { [way]: text } } },
    { enabled: text !== null, refetchOnWindowFocus: false, gcTime: 0 },
  );
  function ask(nextWay: Way, nextText: string) {
    if (nextWay === way && nextText === text) void trace.refetch();
    else setParams({ [nextWay]: nextText });
  }
  return (
    <>
      <Question key={params.toString()} way={way} text={text ?? ""} busy={trace.isFetching} onAsk={ask} />
      {text === null ? (
        <LastOutputs flow={flow.name} />
      ) : trace.error ? (
        <ErrorState title="This could not be traced" error={trace.error} />
      ) : trace.data ? (
        <TraceView flow={flow.name} trace={trace.data} />
      ) : (
        <Loading>Tracing…</Loading>
      )}
    </>
  );
}

interface QuestionProps {
  way: Way;
  text: string;
  busy: boolean;
  onAsk: (way: Way, text: string) => void;
}

function Question({ busy, onAsk, ...asked }: QuestionProps) {
  const [way, setWay] = useState(asked.way);
  const [text, setText] = useState(asked.text);
  return (
    <form
      className={styles.question}
      onSubmit={(event) => {
        event.preventDefault();
        onAsk(way, way === "origin" ? text.trim() : text);
      }}
    >
      <Segments label="Find the record by" value={way} options={WAYS} onChange={setWay} />
      <Input
        required
        aria-label={way === "origin" ? "The record's origin" : "The record's key"}
        placeholder={
          way === "origin"
            ? "topic/partition/offset of a source record or an output"
            : "The newest record with this key is traced"
        }
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" variant="primary" busy={busy}>
        Trace
      </Button>
    </form>
  );
}

function LastOutputs({ flow }: { flow: string }) {
  const outputs = api.useQuery("get", "/api/flows/{name}/trace/outputs", named(flow), {
    refetchOnWindowFocus: false,
  });
  return (
    <Loaded query={outputs}>
      {(all) =>
        all.length > 0 ? (
          <Outputs label="Last outputs" outputs={all} tracedIn={flow} />
        ) : (
          <Empty icon={Footprints} title="No outputs to start from">
            Give a record's origin or key, to see what each step did to it and where it ended.
          </Empty>
        )
      }
    </Loaded>
  );
}
