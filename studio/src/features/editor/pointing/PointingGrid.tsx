import { useEffect, useMemo, useRef, useState } from "react";
import { ByExampleDialog } from "../dialogs/ByExampleDialog";
import type { HeaderTools } from "../grid/ColumnHeader";
import { DataGrid } from "../grid/DataGrid";
import { holdsWork } from "../pending";
import { useEditor } from "../session";
import { HeaderMenu } from "./HeaderMenu";
import { useHidden } from "./useHidden";
import { useOpened } from "./useOpened";
import { usePicks } from "./usePicks";

/** The editor's grid, whose headers and cells can be acted on. */
export function PointingGrid() {
  const { view, showing, selection, select, pending, close, attempt } = useEditor();
  const [hidden] = useHidden();
  const { opened, toggle } = useOpened();
  const picks = usePicks();
  const [menu, setMenu] = useState<{ column: string; at: { x: number; y: number } } | null>(null);
  const [learningFrom, setLearningFrom] = useState<string | null>(null);
  const [renaming, setRenaming] = useState<string | null>(null);
  const latestAttempt = useRef(attempt);
  useEffect(() => void (latestAttempt.current = attempt));
  // The same from one render to the next, so that a new step does not wait for every header to be drawn again.
  const tools = useMemo(
    (): HeaderTools => ({
      picks,
      renaming,
      startRenaming: setRenaming,
      async rename({ name: column, holder }, to) {
        setRenaming(null);
        if (
          to !== "" &&
          holder + to !== column &&
          (await latestAttempt.current({ op: "rename", column, to }))
        )
          select({ columns: [holder + to] });
      },
      openMenu(column, at) {
        select({ columns: [column] });
        setMenu({ column, at });
      },
    }),
    [picks, renaming, select],
  );
  return (
    <>
      <DataGrid
        view={view}
        showing={{ ...showing, hidden, opened }}
        onToggle={toggle}
        selection={selection}
        // A previewed column may not be in the draft.
        tools={pending ? undefined : tools}
        onSelect={(next) => {
          // A form that has only been looked at gives way. One with new work in it stays.
          if (
            pending?.place === "list"
              ? selection?.cell?.part
              : pending && !pending.isNew && !holdsWork(pending)
          )
            close();
          select(next);
        }}
      />
      {menu && (
        <HeaderMenu
          {...menu}
          onRename={() => setRenaming(menu.column)}
          onLearn={() => setLearningFrom(menu.column)}
          onClose={() => setMenu(null)}
        />
      )}
      {learningFrom !== null && (
        <ByExampleDialog columns={[learningFrom]} onClose={() => setLearningFrom(null)} />
      )}
    </>
  );
}
