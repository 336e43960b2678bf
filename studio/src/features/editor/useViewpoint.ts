import { useSearchParams } from "react-router";
import { outletsOf, type Wiring } from "./draft/wiring";

/** Where in the flow the user looks at the data. The address holds it. */
export function useViewpoint({ sources, steps }: Wiring) {
  const [search, setSearch] = useSearchParams();
  const asked = Number.parseInt(search.get("step") ?? "");
  /** The number of the step, or 0 for a source. */
  const position = asked >= 0 ? Math.min(asked, steps.length) : steps.length;
  const step = steps[position - 1];
  const chosen = (step ? outletsOf(step) : sources).find((each) => each === search.get("at"));

  /** Null is the last step. Of several sources or routes, `at` names one. */
  function goTo(number: number | null, at?: string) {
    setSearch(
      (old) => {
        const next = new URLSearchParams(old);
        if (number === null) next.delete("step");
        else next.set("step", String(number));
        if (at === undefined) next.delete("at");
        else next.set("at", at);
        return next;
      },
      { replace: true, flushSync: true },
    );
  }

  return { position, outlet: chosen ?? step?.id ?? sources[0] ?? "", isAtEnd: !search.has("step"), goTo };
}
