flow: ../q13.yaml
datasets:
  labels: [{slot: 7, label: label 7}, {slot: 123, label: label 123}]
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 1, price: 500, sent: 1735718392500, label: label 123}
      - {auction: 123, bidder: 2, price: 2000000, sent: 1735718393000, label: label 123}
      - {auction: 7, bidder: 2, price: 20001, sent: 1735718393500, label: label 7}
      - {auction: 123, bidder: 2, price: 90000000, sent: 1735718394500, label: label 123}
