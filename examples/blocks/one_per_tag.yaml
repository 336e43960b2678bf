name: one_per_tag
description: Makes a row for each tag in a text.
category: structure
technology: javascript
licence: CC0-1.0
inputs:
  column: {type: column, help: The text that holds the tags.}
  separator: {type: string, default: ",", min: 1, help: What stands between two tags.}
outputs: {tag: string}
code: |
  function transform(row, {column, separator}) {
    return row[column].split(separator).map(tag => ({...row, tag}));
  }
handlers:
  error:
    - {op: formula, column: tag, expression: "'untagged'"}
  finish:
    - {op: trim, column: tag}
    - {op: drop, column: $column}
limits: {time: 500ms, memory: 64m, rows: 20}
