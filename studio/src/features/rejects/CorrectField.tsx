import { ChevronDown } from "lucide-react";
import { Button, Field, Input, Menu, MenuItem, TextArea } from "@/ui";
import { shown } from "./lines";
import styles from "./Rejects.module.css";
import { faultOf, keepingBreaks, type Known, likelyType, type Type, typeOf, TYPES } from "./typing";

/** What was typed into a field, and its type if one was chosen. */
export interface Edit {
  text: string;
  type?: Type;
}

export function stateOf(known: Known, edit: Edit | undefined) {
  if (edit) return { text: edit.text, type: edit.type ?? likelyType(edit.text, known) };
  return { text: known.old == null ? "" : shown(known.old), type: typeOf(known.old) };
}

interface Props {
  name: string;
  known: Known;
  edit: Edit | undefined;
  onEdit: (edit: Edit) => void;
}

/** One field of a record that is being corrected: its value, and the type that it will be sent as. */
export function CorrectField({ name, known, edit, onEdit }: Props) {
  const { text, type } = stateOf(known, edit);
  const isEmpty = (some: Type | undefined) => some === "missing" || some === "absent";
  const control = {
    value: text,
    placeholder: isEmpty(type) ? TYPES[type].toLowerCase() : undefined,
    "aria-invalid": Boolean(faultOf(text, type) ?? (!edit && known.reason)),
    onChange: ({ target }: { target: { value: string } }) =>
      onEdit({ text: keepingBreaks(text, target.value), type: isEmpty(edit?.type) ? undefined : edit?.type }),
  };
  const isLong = typeOf(known.old) === "json" || /[\r\n]/.test(stateOf(known, undefined).text);
  const trigger = (
    <Button variant="quiet">
      <span className="visually-hidden">Type of {name}: </span>
      {TYPES[type]}
      <ChevronDown />
    </Button>
  );
  return (
    <Field label={name} error={faultOf(text, type)}>
      <div className={styles.typed}>
        {isLong ? <TextArea {...control} /> : <Input {...control} />}
        <Menu align="end" trigger={trigger}>
          {(Object.keys(TYPES) as Type[]).map((each) => (
            <MenuItem
              key={each}
              current={each === type}
              onSelect={() => onEdit({ text: isEmpty(each) ? "" : text, type: each })}
            >
              {TYPES[each]}
            </MenuItem>
          ))}
        </Menu>
      </div>
    </Field>
  );
}
