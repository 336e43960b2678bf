name: tariff-at-the-time
sources:
  charges: {topic: grid.charges}
  tariffs: {topic: grid.tariffs}
steps:
  - {op: join, with: tariffs, keys: {zone: zone}, time: {began: since}, latest: true, columns: [rate]}
  - {op: formula, column: cost, expression: kwh * rate}
targets:
  - {topic: grid.bills}
