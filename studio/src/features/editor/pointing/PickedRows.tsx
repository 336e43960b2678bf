import { useMutation } from "@tanstack/react-query";
import { ListFilter } from "lucide-react";
import { Button, plural } from "@/ui";
import { NO_CELLS, useForms, useSheet } from "../queries";
import { useEditor } from "../session";
import { expressionsOf } from "./queries";
import { plainest, usePicks } from "./usePicks";

/** Says which rows are picked. */
export function PickedRows() {
  const { view, showing } = useEditor();
  const tests = useForms().data?.tests;
  const picked = useSheet(view, { ...NO_CELLS, where: showing.where });
  const words = usePicks()
    .clauses.map(plainest)
    .map(({ column, test, values }) =>
      [
        column,
        tests?.find((each) => each.test === test)?.label,
        values.map((value) => value ?? "missing").join(", "),
      ]
        .join(" ")
        .trim(),
    )
    .join(" and ");
  const rows = picked.data && !picked.isPlaceholderData ? plural(picked.data.grid.rows, "row") : "Rows";
  return (
    <>
      <ListFilter />
      <span className="truncate" title={words}>
        {rows}
        {picked.data?.sample?.whole === false && " of the sample"} where {words}
      </span>
    </>
  );
}

/** Makes a filter of the picked rows. */
export function PickActions() {
  const { project, view, attempt, close } = useEditor();
  const clauses = usePicks().clauses.map(plainest);
  const filter = useMutation({
    mutationFn: async (key: "keep" | "drop") => {
      const [expression] = await expressionsOf(project, view, [{ any: false, clauses }]);
      await attempt({ op: "filter", [key]: expression });
    },
  });
  return (
    <>
      <Button disabled={filter.isPending} onClick={() => filter.mutate("keep")}>
        Keep these
      </Button>
      <Button disabled={filter.isPending} onClick={() => filter.mutate("drop")}>
        Remove these
      </Button>
      <Button variant="quiet" onClick={close}>
        Show all rows
      </Button>
    </>
  );
}
