const whole = new Intl.NumberFormat("en");
const share = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const formatCount = (count: number) => whole.format(count);

/** Never rounds a few to none, nor most to all. */
export function formatShare(part: number, total: number): string {
  const ratio = total === 0 ? 0 : part / total;
  if (ratio > 0 && ratio < 0.001) return "<0.1%";
  return ratio < 1 && ratio > 0.999 ? ">99.9%" : share.format(ratio);
}

/** "1 row", "1,200 rows". */
export const plural = (count: number, noun: string, many = `${noun}s`) =>
  `${formatCount(count)} ${count === 1 ? noun : many}`;

/** The server words its messages to follow a prefix; on a page they stand alone. */
export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** "change_case" as "Change case". */
export const titleOf = (name: string) => sentence(name.replaceAll("_", " "));

export function formatAgo(time: string | number): string {
  const minutes = Math.round((new Date(time).getTime() - Date.now()) / 60_000);
  if (minutes === 0) return "just now";
  if (Math.abs(minutes) < 60) return relative.format(minutes, "minute");
  if (Math.abs(minutes) < 24 * 60) return relative.format(Math.round(minutes / 60), "hour");
  return relative.format(Math.round(minutes / (24 * 60)), "day");
}
