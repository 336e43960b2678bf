import { Command } from "cmdk";
import { Plus, Search } from "lucide-react";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/client";
import { Button, Popover, titleOf } from "@/ui";
import { useForms } from "../queries";
import { useEditor } from "../session";
import { ranked } from "../steps/search";
import { useStartStep } from "../steps/useStartStep";
import styles from "./OperationsMenu.module.css";

type Form = Schemas["Form"];

export function OperationsMenu() {
  const { isReadable } = useEditor();
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function press(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  const trigger = (
    <Button icon={Plus} disabled={!isReadable} aria-keyshortcuts="Control+K">
      Add a step
    </Button>
  );
  return (
    <Popover label="Operations" open={open} onOpenChange={setOpen} trigger={trigger}>
      <Operations onChosen={() => setOpen(false)} />
    </Popover>
  );
}

function Operations({ onChosen }: { onChosen: () => void }) {
  const forms = useForms().data?.steps ?? [];
  const start = useStartStep();
  const [search, setSearch] = useState("");
  const found = ranked(forms, (form) => form, search);
  const groups: [string, Form[]][] = search.trim()
    ? [["Found", found]]
    : [...new Set(forms.map(({ category }) => category))].map((name) => [
        titleOf(name),
        forms.filter(({ category }) => category === name),
      ]);
  return (
    <Command label="Search the operations" shouldFilter={false} className={styles.menu}>
      <div className={styles.search}>
        <Search />
        <Command.Input
          placeholder="Search, such as “remove duplicates” or “group by”"
          value={search}
          onValueChange={setSearch}
        />
        <kbd>Ctrl K</kbd>
      </div>
      <Command.List label="Operations">
        {found.length === 0 && (
          <p className={styles.none}>No operation has these words. A formula may do it.</p>
        )}
        {groups.map(([heading, members]) => (
          <Command.Group key={heading} heading={members.length > 0 && heading}>
            {members.map(({ op, plain }) => (
              <Command.Item
                key={op}
                value={op}
                onSelect={() => {
                  onChosen();
                  start(op, search);
                }}
              >
                <strong>{titleOf(op)}</strong> <span className="muted truncate">{plain}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}
