import { useQuery } from "@tanstack/react-query";
import { CircleCheck, Sparkles } from "lucide-react";
import { useState } from "react";
import { http, type Schemas, unwrap } from "@/api/client";
import { Button, Dialog, Empty, Loaded, plural } from "@/ui";
import type { Mapping } from "../draft/flow";
import { useEditor } from "../session";
import { RepairItem } from "./RepairItem";
import styles from "./Tidy.module.css";

/** Proposes the repairs that the sample supports, to tick or leave. */
export function TidyButton() {
  const { leaving, close, sheet } = useEditor();
  const [open, setOpen] = useState(false);
  const start = () =>
    leaving(() => {
      close();
      setOpen(true);
    });
  return (
    <>
      <Button icon={Sparkles} disabled={!sheet?.sample?.records} onClick={start}>
        Tidy
      </Button>
      {open && <TidyDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** A repair that builds on one that is left would reject rows, so it is left too. */
function choose(repairs: Schemas["Repair"][], ticks: Map<number, boolean>) {
  const made: boolean[] = [];
  return repairs.map((repair, index) => {
    const lacking = repairs[repair.needs.find((need) => !made[need]) ?? -1];
    const ticked = !lacking && (ticks.get(index) ?? repair.sure);
    made.push(ticked);
    return { repair, index, lacking, ticked };
  });
}

function TidyDialog({ onClose }: { onClose: () => void }) {
  const { project, inputView, add, stage } = useEditor();
  const [view] = useState(inputView);
  const [ticks, setTicks] = useState(new Map<number, boolean>());
  const answer = useQuery({
    queryKey: ["repairs", project, view],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/repairs", {
          params: { path: { project } },
          body: view,
          signal,
        }),
      ),
    // Ticks go by place, so the list must not change under them.
    staleTime: Infinity,
    gcTime: 0,
  });

  const choices = choose(answer.data?.repairs ?? [], ticks);
  const chosen = choices.filter(({ ticked }) => ticked).map(({ repair }) => repair);
  const steps = chosen.flatMap((repair) => repair.steps as Mapping[]);
  function finish(take: (steps: Mapping[]) => void) {
    onClose();
    take(steps);
  }

  const group = (title: string, sure: boolean) => {
    const own = choices.filter(({ repair }) => repair.sure === sure);
    return (
      own.length > 0 && (
        <section>
          <h3>{title}</h3>
          <ul aria-label={title}>
            {own.map(({ index, ...choice }) => (
              <RepairItem
                key={index}
                {...choice}
                onTick={(ticked) => setTicks(new Map(ticks).set(index, ticked))}
              />
            ))}
          </ul>
        </section>
      )
    );
  };
  const actions = (
    <>
      <span className="grow muted" role="status">
        {chosen.length > 0 &&
          `${plural(chosen.length, "repair")} as ${plural(steps.length, "step")}. No row is removed.`}
      </span>
      <Button onClick={onClose}>Cancel</Button>
      <Button disabled={steps.length === 0} onClick={() => finish(stage)}>
        Preview
      </Button>
      <Button type="submit" variant="primary" disabled={steps.length === 0}>
        Apply
      </Button>
    </>
  );
  return (
    <Dialog
      help="tidy"
      size="large"
      title="Tidy"
      description={`Repairs that ${answer.data ? `these ${plural(answer.data.rows, "row")}` : "the rows"} support. Each becomes steps that you can read and edit.`}
      onClose={onClose}
      onSubmit={() => finish(add)}
      actions={actions}
    >
      <div className={styles.repairs}>
        <Loaded query={answer}>
          {({ repairs }) =>
            repairs.length === 0 ? (
              <Empty icon={CircleCheck} title="Nothing to repair">
                These rows show no fault that the data itself can mend. Click a column for other suggestions.
              </Empty>
            ) : (
              <>
                {group("Well supported", true)}
                {group("Worth a closer look", false)}
              </>
            )
          }
        </Loaded>
      </div>
    </Dialog>
  );
}
