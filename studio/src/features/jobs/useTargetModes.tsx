import { useState } from "react";
import { Field, Input, Select } from "@/ui";
import { listOf, type Mapping, textOf } from "../editor/draft/flow";
import { nameOf, placeOf } from "../editor/draft/naming";

const MODES = {
  overwrite: "Replaces its rows",
  upsert: "Updates the rows with the same keys, and adds the others",
  insert: "Adds all its rows to those that are there",
};

const isOpen = (target: Mapping) =>
  ["table", "dataset"].includes(placeOf(target) ?? "") && target.mode == null;

/**
 * Asks how rows go into each table or dataset that does not say. A job that runs by itself must
 * say, since adding all rows at every run is seldom what is meant.
 */
export function useTargetModes(targets: Mapping[], isRequired: boolean) {
  const [chosen, setChosen] = useState(new Map<number, { mode: string; keys?: string }>());
  const keysAt = (index: number) =>
    chosen.get(index)?.keys ?? listOf(targets[index]?.keys).map(textOf).join(", ");
  const fields = targets.map((target, index) => {
    if (!isOpen(target)) return null;
    const mode = chosen.get(index)?.mode ?? (isRequired ? "" : "insert");
    const choose = (some: object) =>
      setChosen(new Map(chosen).set(index, { mode, ...chosen.get(index), ...some }));
    return (
      <div key={index} className="stack">
        <Field label={`In the ${placeOf(target)} ${nameOf(target)}, each run`}>
          <Select required value={mode} onChange={(event) => choose({ mode: event.target.value })}>
            {mode === "" && <option value="">Choose what it does</option>}
            {Object.entries(MODES)
              .filter(([value]) => value !== "upsert" || placeOf(target) === "table")
              .map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
          </Select>
        </Field>
        {mode === "upsert" && (
          <Field label="Key columns" help="Those that tell its rows apart, with commas between them.">
            <Input
              required
              value={keysAt(index)}
              onChange={(event) => choose({ keys: event.target.value })}
            />
          </Field>
        )}
      </div>
    );
  });
  const decided = targets.map((target, index): Mapping => {
    const mode = chosen.get(index)?.mode;
    if (!mode || !isOpen(target)) return target;
    const keys = keysAt(index)
      .split(",")
      .map((key) => key.trim())
      .filter(Boolean);
    return mode === "upsert" ? { ...target, mode, keys } : { ...target, mode };
  });
  return {
    fields,
    targets: decided,
    isDecided: !isRequired || !decided.some(isOpen),
    isChanged: chosen.size > 0,
  };
}
