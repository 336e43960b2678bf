name: merge-regions
sources:
  europe: {topics: [parcels.de, parcels.fr]}
  america: {topic: parcels.us}
steps:
  - {op: formula, input: america, column: kg, expression: "round(pounds * 0.4536, 1)"}
  - {op: drop, id: metric, column: pounds}
  - {op: formula, input: [europe, metric], column: origin, expression: record_topic()}
targets:
  - {topic: parcels.all}
