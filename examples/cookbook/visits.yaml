name: visits
source: {topic: site.clicks}
steps:
  - op: aggregate
    by: visitor
    window: {time: at, gap: 20m}
    values: {pages: count(), entry: first(page), exit: last(page)}
  - {op: drop, column: window_end}
targets:
  - {topic: site.visits}
