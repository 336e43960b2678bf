import { useMemo } from "react";
import { type Showing, useEditor } from "../session";
import { asValues, type Clause, clauseOf } from "./queries";

/** What the user has ticked, dragged over or clicked in columns. The grid shows the rows that meet it all. */
export function usePicks() {
  const { showing, setShowing } = useEditor();
  return useMemo(() => picksOf(showing.where?.clauses ?? [], setShowing), [showing.where, setShowing]);
}

function picksOf(clauses: Clause[], setShowing: (showing: Showing) => void) {
  const valuesOf = (column: string, test: Clause["test"]) =>
    clauses.find((clause) => clause.column === column && clause.test === test)?.values ?? [];

  /** A column has one pick at a time. */
  function pick(column: string, ...picked: Clause[]) {
    const next = [...clauses.filter((clause) => clause.column !== column), ...picked];
    setShowing({ show: "kept", of: null, where: next.length > 0 ? { any: false, clauses: next } : null });
  }

  return {
    clauses,
    tickedIn: (column: string): (string | null)[] => valuesOf(column, "one_of"),
    tick: (column: string, values: (string | null)[]) =>
      values.length > 0 ? pick(column, clauseOf(column, "one_of", ...asValues(values))) : pick(column),
    patternOf: (column: string) => valuesOf(column, "shaped")[0],
    pickPattern: (column: string, pattern?: string) =>
      pattern === undefined ? pick(column) : pick(column, clauseOf(column, "shaped", pattern)),
    rangeOf: (column: string) => ({ from: valuesOf(column, "at_least")[0], to: valuesOf(column, "less")[0] }),
    pickRange: (column: string, from: string, to: string) =>
      pick(column, clauseOf(column, "at_least", from), clauseOf(column, "less", to)),
  };
}

export type Picks = ReturnType<typeof usePicks>;

/** A list of one value, as people would say it. */
export function plainest(clause: Clause): Clause {
  const [only, ...others] = clause.values;
  if (clause.test !== "one_of" || others.length > 0 || only === "") return clause;
  return only == null ? clauseOf(clause.column, "missing") : { ...clause, test: "is" };
}
