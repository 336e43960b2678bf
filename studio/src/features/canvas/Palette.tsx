import { GripVertical } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { pathIn, useProject } from "@/shell/project";
import { Input, titleOf } from "@/ui";
import { useBlocks } from "../blocks/queries";
import { useDatasets, useForms } from "../editor/queries";
import { ranked, type Searchable } from "../editor/steps/search";
import { type Kind, kindOf, KINDS } from "./kinds";
import styles from "./Palette.module.css";
import { type Offer, useCanvas } from "./useCanvas";

interface Item {
  title: string;
  kind: Kind;
  offer: Offer;
  /** What a search looks at. */
  form: Searchable;
  tag?: string;
}

const other = (title: string, kind: Kind, offer: Offer, help: string, tag?: string): Item => ({
  ...{ title, kind, offer, tag },
  form: { op: title.toLowerCase(), category: kind, help, plain: help, words: [] },
});

/** All that can go on the canvas. Dragging chooses the place; a click adds after the selected block. */
export function Palette({ onDrag }: { onDrag: (offer: Offer | null) => void }) {
  const project = useProject();
  const { add } = useCanvas();
  const [search, setSearch] = useState("");
  const custom = useBlocks().data?.map(({ name }) => name) ?? [];
  const steps = (useForms().data?.steps ?? []).map((form): Item => ({
    title: titleOf(form.op),
    kind: kindOf(form),
    offer: { op: form.op },
    form,
    tag: custom.includes(form.op) ? "custom" : undefined,
  }));
  const datasets = (useDatasets().data ?? []).map(({ name }) =>
    other(name, "reference", { dataset: name }, "Joins this dataset, or gives it to a step.", "dataset"),
  );
  const offered = [
    other("Add a source", "source", { end: "source" }, "A topic, file, table, dataset or flow."),
    ...steps.filter(({ tag }) => tag),
    ...steps.filter(({ tag }) => !tag),
    ...datasets,
    other("Add a target", "target", { end: "target" }, "A topic, table, file, dataset or connector."),
  ];
  const items = ranked(offered, ({ form }) => form, search);

  return (
    <section aria-label="Palette" className={styles.palette}>
      <div className={styles.search}>
        <Input
          type="search"
          aria-label="Search the blocks"
          placeholder="Search the blocks"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={({ key }) => key === "Enter" && search.trim() && items[0] && add(items[0].offer)}
        />
      </div>
      <div className={styles.groups}>
        {Object.entries(KINDS).map(([kind, { icon: Icon, help }]) => {
          const members = items.filter((item) => item.kind === kind);
          if (members.length === 0) return null;
          return (
            <details key={kind} open data-kind={kind}>
              <summary title={help}>
                <Icon />
                <span className="grow">{kind}</span>
                {members.length > 1 && members.length}
              </summary>
              <ul aria-label={`${titleOf(kind)} blocks`}>
                {members.map(({ title, offer, form, tag }) => (
                  <li key={JSON.stringify(offer)}>
                    <button
                      draggable
                      title={form.plain}
                      onClick={() => add(offer)}
                      onDragStart={({ dataTransfer }) => {
                        dataTransfer.setData("application/x-refinery-block", title);
                        onDrag(offer);
                      }}
                      onDragEnd={() => onDrag(null)}
                    >
                      <GripVertical />
                      <span className="grow truncate">{title}</span> {tag && <small>{tag}</small>}
                    </button>
                  </li>
                ))}
              </ul>
            </details>
          );
        })}
        <p className="muted">
          {items.length === 0 ? "No block has these words." : "Missing one?"}{" "}
          <Link to={pathIn(project, "blocks")}>Make your own</Link>
        </p>
      </div>
    </section>
  );
}
