name: drop-repeats
source: {topic: gate.taps}
steps:
  - {op: deduplicate, columns: [card, gate], time: at, within: 2m}
targets:
  - {topic: gate.journeys}
