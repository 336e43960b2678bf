import { useMutation } from "@tanstack/react-query";
import { CircleCheck, RotateCw, Upload } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import { api } from "@/api/client";
import {
  Button,
  Checkbox,
  Dialog,
  DownloadButton,
  Empty,
  FileDrop,
  formatCount,
  Loaded,
  Notice,
  plural,
  Split,
  Table,
  Trouble,
} from "@/ui";
import { named, type Status } from "../flows/queries";
import { GroupActions } from "./GroupActions";
import { GroupRecords } from "./GroupRecords";
import styles from "./Rejects.module.css";
import { correct, type Group, settle, type Settlement, summaryOf } from "./settling";
import { useHeldGroups } from "./useHeldGroups";

const MOST_GROUPS = 200;

export function RejectsTab({ flow }: { flow: Status }) {
  const { name } = flow;
  const open = useHeldGroups(name);
  const [last, setLast] = useState<Settlement | null>(null);
  const [importing, setImporting] = useState(false);
  // The outcome appears with the list that it left, which is also when the next choice can be made.
  const settled = async (report: Settlement) => {
    setLast(null);
    await open.refetch();
    setLast(report);
  };
  const replay = useMutation({ mutationFn: () => settle(name, "replay"), onSuccess: settled });
  const canSettle = flow.state === "running";
  return (
    <>
      <div className="row">
        <h2>{open.data && plural(open.data.records, "open reject")}</h2>
        {open.arrived > 0 && open.gone === 0 && (
          <Button variant="quiet" busy={open.isRefreshing} onClick={() => open.refetch()}>
            Show {formatCount(open.arrived)} newer
          </Button>
        )}
        <span className="grow" />
        {open.data && open.data.records > 0 && (
          <>
            <DownloadButton href={`/api/flows/${name}/rejects`} download={`${name}.rejects.jsonl`}>
              Export
            </DownloadButton>
            <Button icon={Upload} disabled={!canSettle} onClick={() => setImporting(true)}>
              Import corrections
            </Button>
            <Button
              icon={RotateCw}
              disabled={!canSettle}
              busy={replay.isPending}
              onClick={() => replay.mutate()}
            >
              Replay all
            </Button>
          </>
        )}
      </div>
      {!canSettle && <Notice tone="changed">Rejects can be settled only while the flow runs.</Notice>}
      {open.gone > 0 && !open.isRefreshing && (
        <Notice tone="changed" action={<Button onClick={() => open.refetch()}>Show them as they are</Button>}>
          This list is out of date: {plural(open.gone, "reject")} settled since
          {open.arrived > 0 && `, and ${formatCount(open.arrived)} newer`}.
        </Notice>
      )}
      {open.data && open.data.records > 0 && (
        <ReplayWarnings key={`${flow.version} ${open.data.as_of}`} flow={name} />
      )}
      {last && <Notice tone={last.rejected > 0 ? "changed" : "valid"}>{summaryOf(last)}</Notice>}
      <Loaded query={open}>
        {({ records, groups, as_of }) =>
          records === 0 ? (
            <Empty icon={CircleCheck} title="Nothing to sort out">
              A record that fails a step waits here with its reason, until you replay or discard it.
            </Empty>
          ) : (
            <Groups
              flow={name}
              all={groups}
              records={records}
              asOf={as_of}
              canSettle={canSettle && !open.isRefreshing}
              onSettled={settled}
            />
          )
        }
      </Loaded>
      {importing && <ImportDialog flow={name} onDone={settled} onClose={() => setImporting(false)} />}
    </>
  );
}

function ReplayWarnings({ flow }: { flow: string }) {
  const warnings = api.useQuery("get", "/api/flows/{name}/rejects/warnings", named(flow)).data ?? [];
  return warnings.map(({ message }) => (
    <Notice key={message} tone="changed">
      Before you replay: {message}.
    </Notice>
  ));
}

interface GroupsProps {
  flow: string;
  all: Group[];
  records: number;
  asOf: string;
  canSettle: boolean;
  onSettled: (report: Settlement) => void;
}

function Groups({ all, records, onSettled, ...rest }: GroupsProps) {
  const [ticked, setTicked] = useState<string[]>([]);
  const asked = useSearchParams()[0].get("group");
  const groups = all.slice(0, MOST_GROUPS);
  const chosen = groups.filter((group) => ticked.includes(group.id));
  const shown = groups.find((group) => group.id === asked) ?? groups[0];
  const unlisted = groups.reduce((left, { count }) => left - count, records);
  const settled = (report: Settlement) => {
    setTicked([]);
    onSettled(report);
  };
  return (
    <>
      <div className="row">
        <Checkbox
          label={chosen.length === 0 ? "Tick all" : `${plural(chosen.length, "group")} ticked`}
          checked={chosen.length > 0}
          onChange={({ target }) => setTicked(target.checked ? groups.map(({ id }) => id) : [])}
        />
        <GroupActions {...rest} groups={chosen} onSettled={settled} />
        <span className="grow muted" style={{ textAlign: "right" }}>
          Mend the steps or the reference data, then replay. No record is written twice.
        </span>
      </div>
      <Split columns="minmax(0, 1fr) minmax(0, 1fr)">
        <div className={styles.scrolling}>
          <Table
            label="Groups of rejects"
            rows={groups}
            rowKey={({ id }) => id}
            columns={[
              {
                header: "Ticked",
                unlabelled: true,
                width: 32,
                cell: (group) => (
                  <Checkbox
                    label={null}
                    aria-label={group.reason}
                    checked={chosen.includes(group)}
                    onChange={({ target }) =>
                      setTicked(
                        target.checked ? [...ticked, group.id] : ticked.filter((key) => key !== group.id),
                      )
                    }
                  />
                ),
              },
              {
                header: "Reason",
                cell: (group) => (
                  <Link
                    className={styles.reason}
                    to={`?${new URLSearchParams({ group: group.id })}`}
                    replace
                    aria-current={group === shown}
                  >
                    {group.reason}
                  </Link>
                ),
              },
              { header: "Column", cell: ({ column }) => column },
              ...(groups.some(({ source }) => source)
                ? [{ header: "Source", cell: ({ source }: Group) => <span className="muted">{source}</span> }]
                : []),
              { header: "Step", cell: ({ step }) => <span className="muted">{step}</span> },
              { header: "Records", end: true, cell: ({ count }) => formatCount(count) },
            ]}
          />
        </div>
        <div className={styles.scrolling}>
          {shown && <GroupRecords {...rest} group={shown} onSettled={settled} />}
        </div>
      </Split>
      {unlisted > 0 && (
        <p className="muted">
          Smaller groups hold {plural(unlisted, "more record")}. Replay all and Export include them.
        </p>
      )}
    </>
  );
}

function ImportDialog({
  flow,
  onDone,
  onClose,
}: {
  flow: string;
  onDone: (report: Settlement) => void;
  onClose: () => void;
}) {
  const upload = useMutation({
    mutationFn: (file: File) => correct(flow, file),
    onSuccess: (report) => {
      onDone(report);
      onClose();
    },
    meta: { inline: true },
  });
  return (
    <Dialog
      help="correcting"
      title="Import corrections"
      description="Export the rejects, edit each line's record in a text editor, and bring the file back. They are replayed at once."
      onClose={onClose}
    >
      {upload.error && <Trouble error={upload.error} />}
      <FileDrop label="Drop the corrected export here" busy={upload.isPending} onFile={upload.mutate} />
    </Dialog>
  );
}
