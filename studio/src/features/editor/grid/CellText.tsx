import styles from "./Grid.module.css";

// White space at either end, runs of it, and any that is not a plain space or has no width.
const STRAY = /(^\s+|\s{2,}|\s$|[^\S ]|[\u00ad\u200b\u2060\p{Cc}])/u;
const SIGNS: Record<string, string> = { " ": "·", "\u00a0": "°", "\t": "→", "\n": "↵", "\r": "↵" };

/** A value as text, with its stray white space in sight. */
export function CellText({ text }: { text: string }) {
  if (text === "") return <span className="muted">""</span>;
  if (!STRAY.test(text)) return text;
  return text.split(STRAY).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className={styles.space}>
        {Array.from(part, (sign) => SIGNS[sign] ?? "¤")}
      </span>
    ),
  );
}
