import type { Schemas } from "@/api/client";
import { Figures, formatShare } from "@/ui";

/** What became of the records of a flow or a run. Only a flow has a lag and windows. */
export function CountFigures({
  counts,
  lag,
  windows,
}: {
  counts: Schemas["Counts"];
  lag?: number;
  windows?: Schemas["WindowCounts"];
}) {
  const share = (part: number) => part > 0 && formatShare(part, counts.in);
  const moving = [
    { label: "On their way", value: counts.pending },
    { label: "Lag", value: lag ?? 0, note: "not read yet" },
  ];
  const missed = { label: "Missed", value: counts.missed, tone: "invalid", note: "gone unread" } as const;
  return (
    <Figures
      figures={[
        { label: "Read", value: counts.in },
        { label: "Written", value: counts.out, tone: "valid", note: share(counts.out) },
        { label: "Filtered out", value: counts.filtered, note: share(counts.filtered) },
        { label: "Rejected", value: counts.rejected, tone: "invalid", note: share(counts.rejected) },
        ...(windows?.rejected
          ? [
              {
                label: "Windows rejected",
                value: windows.rejected,
                tone: "invalid",
                note: formatShare(windows.rejected, windows.closed),
              } as const,
            ]
          : []),
        ...(lag === undefined ? [] : moving),
        ...(counts.missed > 0 ? [missed] : []),
      ]}
    />
  );
}
