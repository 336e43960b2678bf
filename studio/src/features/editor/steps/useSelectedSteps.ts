import { useState } from "react";
import { useEditor } from "../session";

/** The steps that were clicked with Shift or Ctrl, by index. Any edit of the draft ends the selection. */
export function useSelectedSteps() {
  const { text, position } = useEditor();
  const [state, setState] = useState<{ of: string; indexes: number[] } | null>(null);
  const selected = state?.of === text ? state.indexes : [];

  function select(index: number, how: "only" | "also" | "through") {
    // As in a list of files, it starts from the one that is looked at.
    const from = Math.max(0, position - 1);
    const earlier = selected.length > 0 ? selected : position > 0 && from !== index ? [from] : [];
    const indexes = {
      only: [],
      also: earlier.includes(index) ? earlier.filter((each) => each !== index) : [...earlier, index],
      through: Array.from({ length: Math.abs(index - from) + 1 }, (_, at) => Math.min(index, from) + at),
    }[how];
    setState({ of: text, indexes });
  }

  return [selected, select] as const;
}
