name: spent-in-a-day
source: {topic: bank.withdrawals}
steps:
  - {op: running, by: card, time: at, within: 24h, values: {spent: sum(amount)}}
  - {op: formula, column: over_limit, expression: spent > 500}
targets:
  - {topic: bank.checked}
