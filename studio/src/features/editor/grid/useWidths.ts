import { useCallback, useState } from "react";
import type { Schemas } from "@/api/client";

const LEAST = 104;
const USUAL = 128;
const MOST = 220;
const PER_LETTER = 7.8;
const PADDING = 20;

/** Each column's width: what the user dragged it to, or what its first cells called for. */
export function useWidths() {
  const [dragged, setDragged] = useState(new Map<string, number>());
  // Settled once for each name, so that columns hold still while the data scrolls and changes.
  const [fitted] = useState(new Map<string, number>());

  function fit(grid: Schemas["EditorGrid"], firstColumn: number) {
    grid.columns.forEach(({ name }, index) => {
      if (fitted.has(name)) return;
      const lengths = grid.window.flatMap(({ cells }) => cells[index - firstColumn]?.length ?? []);
      const wanted = Math.max(name.length + 3, ...lengths) * PER_LETTER + PADDING;
      fitted.set(name, Math.round(Math.min(MOST, Math.max(lengths.length ? LEAST : USUAL, wanted))));
    });
  }

  const widthOf = useCallback(
    (name: string) => dragged.get(name) ?? fitted.get(name) ?? USUAL,
    [dragged, fitted],
  );
  const resize = useCallback(
    (name: string, width: number) =>
      setDragged((old) => new Map(old).set(name, Math.max(56, Math.round(width)))),
    [],
  );
  return { fit, widthOf, resize };
}
