import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Checkbox, formatCount, Input, plural } from "@/ui";
import panel from "../data/ColumnPanel.module.css";
import { CellText } from "../grid/CellText";
import { Bars } from "../grid/ColumnFigures";
import type { View } from "../queries";
import styles from "./Pointing.module.css";
import { useFacets } from "./queries";
import { usePicks } from "./usePicks";

const SEARCH_FROM = 10;

const barOf = (count: number, most: number) => ({ backgroundSize: `${(100 * count) / most}%` });

/** A column's histogram, values and patterns. Pointing at them picks their rows. */
export function ColumnFacets({ view, summary }: { view: View; summary: Schemas["ColumnSummary"] }) {
  const { name, bars, missing } = summary;
  const picks = usePicks();
  const [search, setSearch] = useState("");
  const facets = useFacets(view, name, search).data;
  const ticked = picks.tickedIn(name);
  const values = [
    ...(missing > 0 && search === "" ? [{ text: null, example: null, count: missing }] : []),
    ...(facets?.values ?? []),
  ];
  const most = Math.max(...values.map(({ count }) => count));
  const unlisted = facets ? facets.found - facets.values.length : 0;
  return (
    <>
      {summary.ordered && (
        <section className={panel.section}>
          <h3>Drag across the bars to pick rows</h3>
          <Bars summary={summary} height={72} picks={picks} picksAtAClick />
          <div className={panel.axis}>
            <span>{bars[0]?.from}</span>
            <span>{bars.at(-1)?.to}</span>
          </div>
        </section>
      )}
      <section className={panel.section}>
        <h3>{plural(summary.distinct, "distinct value")}</h3>
        {summary.distinct > SEARCH_FROM && (
          <Input
            type="search"
            aria-label="Search the values"
            placeholder="Search, and tick to pick rows"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        )}
        <ul className={styles.facets} aria-label="Values">
          {values.map(({ text, example, count }) => (
            <li key={JSON.stringify(text)} style={barOf(count, most)}>
              <Checkbox
                checked={ticked.includes(text)}
                onChange={({ target }) =>
                  picks.tick(
                    name,
                    target.checked ? [...ticked, text] : ticked.filter((each) => each !== text),
                  )
                }
                label={
                  <>
                    <span className="grow truncate">
                      {example === null ? <em>missing</em> : <CellText text={example} />}
                    </span>{" "}
                    {formatCount(count)}
                  </>
                }
              />
            </li>
          ))}
        </ul>
        {unlisted > 0 && <p className="muted">Search for the other {formatCount(unlisted)}.</p>}
        {facets?.found === 0 && search !== "" && <p className="muted">No value holds this text.</p>}
      </section>
      {facets && facets.patterns.length > 0 && (
        <section className={panel.section}>
          <h3 title="9 is a digit, A a capital, a a small letter, and … more of the same">
            {plural(facets.patternCount, "pattern")}
          </h3>
          <ul className={styles.facets} aria-label="Patterns">
            {facets.patterns.map(({ text, example, count }) => {
              const pressed = picks.patternOf(name) === text;
              return (
                <li key={text} style={barOf(count, facets.patterns[0]?.count ?? 1)}>
                  <button
                    aria-pressed={pressed}
                    onClick={() => picks.pickPattern(name, pressed ? undefined : text)}
                  >
                    <code className="truncate">
                      <CellText text={text} />
                    </code>{" "}
                    <span className="grow truncate muted">like {example}</span> {formatCount(count)}
                  </button>
                </li>
              );
            })}
          </ul>
        </section>
      )}
    </>
  );
}
