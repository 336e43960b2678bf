import { Field, Input, Select } from "@/ui";
import { type Mapping, textOf, unquoted } from "../editor/draft/flow";
import { useForms } from "../editor/queries";

interface Props {
  file: string;
  value: Mapping;
  onChange: (value: Mapping) => void;
}

const FOUND = "Found from the file";

/** How a file is read. Whatever is left alone, the server finds out. */
export function FormatFields({ file, value, onChange }: Props) {
  const formats = useForms().data?.source.find(({ name }) => name === "format")?.input.choices ?? [];
  const isWorkbook =
    value.format === undefined ? /\.xls\w?$/i.test(file) : textOf(value.format).startsWith("xls");

  const choice = (key: string, label: string, options: [string, string][], unset = FOUND) => (
    <Field label={label}>
      <Select
        value={textOf(value[key])}
        onChange={({ target }) =>
          onChange({ ...value, [key]: target.value ? unquoted(target.value) : undefined })
        }
      >
        <option value="">{unset}</option>
        {options.map(([option, words]) => (
          <option key={option} value={option}>
            {words}
          </option>
        ))}
      </Select>
    </Field>
  );
  const typed = (key: string, label: string, type = "text", placeholder = FOUND) => (
    <Field key={key} label={label}>
      <Input
        type={type}
        min={0}
        placeholder={placeholder}
        value={textOf(value[key])}
        onChange={({ target: { value: text } }) =>
          onChange({ ...value, [key]: text === "" ? undefined : type === "number" ? Number(text) : text })
        }
      />
    </Field>
  );

  return (
    <>
      {choice(
        "format",
        "Format",
        formats.map((format) => [format, format]),
      )}
      {isWorkbook
        ? typed("sheet", "Sheet", "text", "The first")
        : choice("delimiter", "Between cells", [
            [",", "Comma"],
            [";", "Semicolon"],
            ["\t", "Tab"],
            ["|", "Bar"],
          ])}
      {isWorkbook ? typed("range", "Cells, such as B3:F200") : typed("encoding", "Encoding")}
      {choice("header", "Column names", [
        ["true", "In the first line"],
        ["false", "None"],
        ["2", "In two lines"],
        ["3", "In three lines"],
        ["4", "In four lines"],
      ])}
      {typed("skip", "Lines above the table", "number")}
      {typed("footer", "Lines below it", "number")}
      {choice(
        "types",
        "Types",
        [
          ["lock_all", "Leave text as text"],
          ["infer", "Look for them in all text"],
        ],
        "Found from the values",
      )}
    </>
  );
}
