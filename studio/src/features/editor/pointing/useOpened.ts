import { useEditor } from "../session";

const NONE: string[] = [];

/** The objects and lists whose fields the grid shows as columns. */
export function useOpened() {
  const { extras, setExtra } = useEditor();
  const opened = (extras.opened as string[] | undefined) ?? NONE;
  return {
    opened,
    toggle: (name: string) =>
      setExtra("opened", opened.includes(name) ? opened.filter((each) => each !== name) : [...opened, name]),
    /** Opens all that a path leads through. */
    reveal(path: string) {
      const holders = [...path.matchAll(/[.[]/g)].map(({ index }) => path.slice(0, index));
      setExtra("opened", [...new Set([...opened, ...holders])]);
    },
  };
}
