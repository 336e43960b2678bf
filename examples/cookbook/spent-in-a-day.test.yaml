tests:
  - name: a withdrawal stops counting after a day
    input:
      - {$key: k1, card: k1, amount: 300, at: "2025-03-10T09:00:00Z"}
      - {$key: k1, card: k1, amount: 250, at: "2025-03-10T21:00:00Z"}
      - {$key: k1, card: k1, amount: 100, at: "2025-03-11T10:00:00Z"}
    outputs:
      bank.checked:
        - {card: k1, amount: 300, at: "2025-03-10T09:00:00Z", spent: 300, over_limit: false}
        - {card: k1, amount: 250, at: "2025-03-10T21:00:00Z", spent: 550, over_limit: true}
        - {card: k1, amount: 100, at: "2025-03-11T10:00:00Z", spent: 350, over_limit: false}
