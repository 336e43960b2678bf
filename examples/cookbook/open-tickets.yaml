name: open-tickets
source: {topic: desk.public.tickets, envelope: debezium}
steps:
  - {op: filter, keep: status == 'open'}
  - {op: aggregate, by: team, values: {open: count(), worst: max(severity)}}
targets:
  - {topic: desk.open-by-team, key: team}
