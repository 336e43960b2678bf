name: failed-logins
source: {topic: auth.attempts}
steps:
  - {op: filter, drop: succeeded}
  - {op: aggregate, by: account, window: {time: at, size: 5m}, values: {failures: count()}}
  - {op: filter, keep: failures >= 3}
targets:
  - {topic: auth.alerts}
