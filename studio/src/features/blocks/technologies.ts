interface Technology {
  label: string;
  help: string;
  /** Code that works with a new block's input and output. */
  starter: string;
}

export const TECHNOLOGIES: Record<string, Technology> = {
  expression: {
    label: "Expression",
    help: "Its value goes to the one output. $name reads an input.",
    starter: "upper($column)",
  },
  steps: {
    label: "Steps",
    help: "A YAML list of steps, as in a flow. $name is an input, and ${name} one within a text.",
    starter: "- {op: trim, column: $column, into: result}",
  },
  javascript: {
    label: "JavaScript",
    help: "transform returns a row, a list of rows, or null to filter it. Its second argument has the inputs.",
    starter: "function transform(row, {column}) {\n  return {...row, result: row[column]};\n}\n",
  },
  java: {
    label: "Java plugin",
    help: "The op of a plugin's step. Each input goes to its parameter of the same name.",
    starter: "",
  },
};
