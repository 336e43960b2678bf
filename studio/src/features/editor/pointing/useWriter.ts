import { useEffect, useRef } from "react";
import { sentence, toastError } from "@/ui";
import { useSurroundings } from "../forms/surroundings";
import { type Condition, expressionsOf, type Total } from "./queries";

/** Has the server word forms as expressions. Only the latest answer counts, and Apply waits for it. */
export function useWriter<T>(onChange: (value: T) => void) {
  const { project, inputView, awaitRevision } = useSurroundings();
  const latest = useRef<typeof onChange>(null);
  useEffect(() => {
    latest.current = onChange;
    return () => void (latest.current = null);
  });
  const turn = useRef(0);
  return (conditions: Condition[], totals: Total[], make: (expressions: string[]) => T) => {
    const mine = ++turn.current;
    if (conditions.length + totals.length === 0) return onChange(make([]));
    const writing = expressionsOf(project, inputView, conditions, totals).then(
      (expressions) => mine === turn.current && latest.current?.(make(expressions)),
      (failure: Error) => toastError(sentence(failure.message)),
    );
    awaitRevision?.(writing);
  };
}
