import { ArrowLeft } from "lucide-react";
import { Link } from "react-router";
import { Card, LinkButton } from "@/ui";
import { ColumnLink, useSearchWith } from "./ColumnLink";
import { Histogram, Quality, ValueCounts } from "./Distribution";
import {
  type ColumnProfile,
  columnOf,
  type FigureName,
  FIGURES,
  figureOf,
  formatValue,
  type Report,
} from "./figures";
import styles from "./Profile.module.css";
import { Change } from "./ProfileTable";
import type { ReactNode } from "react";

const MOST_PARTNERS = 6;

interface Props {
  name: string;
  names: string[];
  report: Report;
  before?: Report;
  children?: ReactNode;
}

/** All that a profile says of one column. */
export function ColumnView({ name, names, report, before, children }: Props) {
  const searchWith = useSearchWith();
  const now = columnOf(report, name);
  const old = columnOf(before, name);
  const sides = [
    { column: old, when: ", before" },
    { column: now, when: before ? ", after" : "" },
  ].flatMap(({ column, when }) => (column ? [{ column, when }] : []));
  const partners = report.correlations
    .filter(({ left, right }) => left === name || right === name)
    .slice(0, MOST_PARTNERS);
  const each = (title: string, draw: (column: ColumnProfile) => ReactNode) => (
    <div className={styles.sides}>
      {sides.map(({ column, when }) => {
        const content = draw(column);
        return (
          content && (
            <Card key={when} title={title + when}>
              {content}
            </Card>
          )
        );
      })}
    </div>
  );
  const counts = (title: string, read: (column: ColumnProfile) => ColumnProfile["top"]) =>
    each(
      title,
      (column) =>
        read(column).length > 0 && <ValueCounts label={title} counts={read(column)} total={column.values} />,
    );
  return (
    <div className={styles.columnView}>
      <nav aria-label="Columns" className={styles.index}>
        <LinkButton variant="quiet" icon={ArrowLeft} to={searchWith("column", null)}>
          All columns
        </LinkButton>
        {names.map((other) => (
          <Link
            key={other}
            className="truncate"
            aria-current={other === name}
            to={searchWith("column", other)}
          >
            {other}
          </Link>
        ))}
      </nav>
      <div className="stack">
        <Card title={name}>
          {(now ?? old) && <Quality column={(now ?? old) as ColumnProfile} />}
          <dl className={styles.figures}>
            {(Object.keys(FIGURES) as FigureName[])
              .filter((figure) => sides.some(({ column }) => figureOf(column, figure) !== null))
              .map((figure) => (
                <div key={figure}>
                  <dt>{FIGURES[figure][0]}</dt>
                  <dd>
                    <Change before={old && figureOf(old, figure)} after={now && figureOf(now, figure)} />
                  </dd>
                </div>
              ))}
          </dl>
          {now?.outliers?.examples.length ? (
            <p className="muted">Furthest outliers: {now.outliers.examples.map(formatValue).join(", ")}</p>
          ) : null}
        </Card>
        {partners.length > 0 && (
          <Card title="Correlates with">
            <dl className={styles.figures}>
              {partners.map(({ left, right, coefficient }) => (
                <div key={`${left} ${right}`}>
                  <dt>
                    <ColumnLink name={left === name ? right : left} />
                  </dt>
                  <dd>{coefficient.toFixed(2)}</dd>
                </div>
              ))}
            </dl>
          </Card>
        )}
      </div>
      <div className="stack">
        {each("Distribution", (column) => column.histogram.length > 1 && <Histogram column={column} />)}
        {children}
        {counts("Most frequent", ({ top }) => top)}
        {counts("Shapes of text", ({ patterns }) => patterns)}
        {counts("Mixed types", ({ types }) => {
          const all = Object.entries(types).map(([value, count]) => ({ value, count }));
          return all.length > 1 ? all : [];
        })}
      </div>
    </div>
  );
}
