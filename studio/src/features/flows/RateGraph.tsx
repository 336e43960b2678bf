import styles from "./Flows.module.css";

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const FEWEST_PLACES = 12;

export const formatRate = (rate: number | undefined) =>
  rate === undefined ? "–" : `${digits.format(rate)}/s`;

/** Records a second, from zero, with the latest at the right. */
export function RateGraph({ rates, height }: { rates: number[]; height: number }) {
  const peak = Math.max(0, ...rates);
  const places = Math.max(rates.length, FEWEST_PLACES);
  const first = places - rates.length;
  const line = rates
    .map((rate, index) => {
      const y = 100 - (peak && (rate / peak) * 90);
      return `${first + index},${y} ${first + index + 1},${y}`;
    })
    .join(" ");
  return (
    <svg
      className={styles.graph}
      height={height}
      viewBox={`0 0 ${places} 100`}
      preserveAspectRatio="none"
      role="img"
      aria-label={rates.length === 0 ? "No rate yet" : `The rate of late, at most ${formatRate(peak)}`}
    >
      <polygon points={`${first},100 ${line} ${places},100`} />
      <polyline points={line} />
    </svg>
  );
}
