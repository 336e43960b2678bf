import { useCombobox } from "downshift";
import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import styles from "./Combo.module.css";
import { Input, useControl } from "./Field";

const MOST_SHOWN = 200;

interface Props {
  value: string;
  options: readonly string[];
  onChange: (text: string) => void;
  /** Called when an option is chosen, and for typed text at Enter or on leaving the field. */
  onDone?: (text: string) => void;
  placeholder?: string;
  required?: boolean;
  /** Needed outside a Field, and in one that is a group. */
  label?: string;
}

/** A text field that offers options, and takes other text too. */
export function Combo({ value, options, onChange, onDone, placeholder, required, label }: Props) {
  const control = useControl();
  const [typed, setTyped] = useState("");
  const items = options
    .filter((option) => option.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, MOST_SHOWN);
  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps, closeMenu } = useCombobox({
    items,
    inputValue: value,
    selectedItem: null,
    inputId: control.id,
    onSelectedItemChange: ({ selectedItem }) => {
      if (selectedItem === null) return;
      setTyped("");
      onChange(selectedItem);
      onDone?.(selectedItem);
    },
  });
  const open = isOpen && items.length > 0;
  const naming = { "aria-label": label, "aria-labelledby": control["aria-labelledby"] };
  const input = getInputProps({
    ...naming,
    placeholder,
    required,
    "aria-expanded": open,
    ...(open ? {} : { "aria-controls": undefined }),
    onChange: ({ currentTarget }) => {
      setTyped(currentTarget.value);
      onChange(currentTarget.value);
    },
    onKeyDown: (event) => {
      const choosing = open && highlightedIndex >= 0;
      // Enter and Escape belong to the form unless the list has a use for them.
      if ((event.key === "Enter" && !choosing) || (event.key === "Escape" && !open)) {
        Object.assign(event, { preventDownshiftDefault: true });
        closeMenu();
      }
      if (event.key === "Enter" && !choosing && value && onDone) {
        event.preventDefault();
        setTyped("");
        onDone(value);
      }
    },
    onBlur: () => {
      setTyped("");
      if (value && !(open && highlightedIndex >= 0)) onDone?.(value);
    },
  });
  const menu = getMenuProps({ "aria-label": "Options" }, { suppressRefError: true });
  const stay = (event: Event) => event.preventDefault();
  return (
    <Popover.Root open={open}>
      <Popover.Anchor className={styles.combo}>
        <Input {...input} />
        {options.length > 0 && <ChevronDown />}
      </Popover.Anchor>
      <Popover.Content
        asChild
        align="start"
        sideOffset={2}
        collisionPadding={8}
        onOpenAutoFocus={stay}
        onCloseAutoFocus={stay}
        onEscapeKeyDown={closeMenu}
      >
        <ul {...menu} className={styles.list} onMouseDown={(event) => event.preventDefault()}>
          {items.map((item, index) => (
            <li
              key={item}
              className="truncate"
              data-highlighted={index === highlightedIndex || undefined}
              {...getItemProps({ item, index })}
            >
              {item}
            </li>
          ))}
        </ul>
      </Popover.Content>
    </Popover.Root>
  );
}
