import { useEditor } from "../session";

const NONE: string[] = [];

/** The columns that the grid leaves out. They are still in the data. */
export function useHidden() {
  const { extras, setExtra } = useEditor();
  const hidden = (extras.hidden as string[] | undefined) ?? NONE;
  return [hidden, (next: string[]) => setExtra("hidden", next)] as const;
}
