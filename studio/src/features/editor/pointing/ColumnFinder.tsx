import { Columns3 } from "lucide-react";
import { useState } from "react";
import { Button, Checkbox, formatCount, Input, Popover } from "@/ui";
import { useEditor } from "../session";
import styles from "./Pointing.module.css";
import { useHidden } from "./useHidden";

const MOST_SHOWN = 200;

const plain = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\s_-]/gu, "")
    .toLowerCase();

/** Finds a column by its name and brings it into sight, and hides or shows columns. */
export function ColumnFinder() {
  const { sheet, select } = useEditor();
  const [hidden, setHidden] = useHidden();
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const columns = sheet?.grid.columns ?? [];
  const unseen = hidden.filter((name) => columns.some((column) => column.name === name)).length;
  const place = (name: string) => (plain(name) === plain(search) ? -1 : plain(name).indexOf(plain(search)));
  const found = (open ? columns : [])
    .filter(({ name }) => plain(name).includes(plain(search)))
    .toSorted((one, other) => place(one.name) - place(other.name));
  const show = (name: string) => setHidden(hidden.filter((each) => each !== name));

  function goTo(name: string) {
    if (hidden.includes(name)) show(name);
    select({ columns: [name] });
    setOpen(false);
  }

  const trigger = (
    <Button variant="quiet" icon={Columns3} onClick={() => setSearch("")}>
      Find a column{unseen > 0 && ` (${formatCount(unseen)} hidden)`}
    </Button>
  );
  return (
    <Popover label="Find a column" align="end" open={open} onOpenChange={setOpen} trigger={trigger}>
      <div className={styles.finder}>
        <Input
          type="search"
          aria-label="Search the columns"
          placeholder="Search the columns"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !found[0]) return;
            event.preventDefault();
            goTo(found[0].name);
          }}
        />
        <ul className={styles.facets}>
          {found.slice(0, MOST_SHOWN).map(({ name, type }) => (
            <li key={name}>
              <Checkbox
                label={<span className="visually-hidden">Show {name}</span>}
                checked={!hidden.includes(name)}
                onChange={({ target }) => (target.checked ? show(name) : setHidden([...hidden, name]))}
              />
              <button onClick={() => goTo(name)}>
                <span className="grow truncate">{name}</span> <span className="muted">{type}</span>
              </button>
            </li>
          ))}
        </ul>
        {found.length === 0 && <p className="muted">No column has this in its name.</p>}
        {found.length > MOST_SHOWN && (
          <p className="muted">Search for the other {formatCount(found.length - MOST_SHOWN)}.</p>
        )}
        {unseen > 0 && <Button onClick={() => setHidden([])}>Show all columns</Button>}
      </div>
    </Popover>
  );
}
