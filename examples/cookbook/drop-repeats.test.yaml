tests:
  - name: a second tap counts only after two minutes
    input:
      - {$key: c1, card: c1, gate: north, at: "2025-03-10T08:00:00Z"}
      - {$key: c1, card: c1, gate: north, at: "2025-03-10T08:00:20Z"}
      - {$key: c2, card: c2, gate: north, at: "2025-03-10T08:00:30Z"}
      - {$key: c1, card: c1, gate: north, at: "2025-03-10T08:30:00Z"}
    outputs:
      gate.journeys:
        - {card: c1, gate: north, at: "2025-03-10T08:00:00Z"}
        - {card: c2, gate: north, at: "2025-03-10T08:00:30Z"}
        - {card: c1, gate: north, at: "2025-03-10T08:30:00Z"}
