import { formatAgo } from "./format";

const exact = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "long" });

/** How long ago or ahead a time is, with the time itself on pointing at it. */
export const Ago = ({ time }: { time: string }) => (
  <time className="muted" dateTime={time} title={exact.format(new Date(time))}>
    {formatAgo(time)}
  </time>
);
