# Uses the blocks in the folder beside it.
name: tagged
source: {topic: sales, format: json}
steps:
  - {op: add_vat, net: price, rate: 7}
  - {op: one_per_tag, column: tags}
targets:
  - {topic: sales.tagged}
