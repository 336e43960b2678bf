import { useEffect, useState } from "react";
import { formatAgo } from "./format";

const exact = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "long" });

/** How long ago or ahead a time is, with the time itself on pointing at it. */
export const Ago = ({ time }: { time: string }) => (
  <time className="muted" dateTime={time} title={exact.format(new Date(time))}>
    {formatAgo(time)}
  </time>
);

const clock = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });

/** A time of day and its age, which keeps counting. */
export function Age({ time }: { time: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const ticking = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(ticking);
  }, []);
  const seconds = Math.max(1, Math.round((now - time) / 1000));
  return (
    <time dateTime={new Date(time).toISOString()} aria-live="off">
      {clock.format(time)}, {seconds < 90 ? `${seconds} s ago` : formatAgo(time)}
    </time>
  );
}
