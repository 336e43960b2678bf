# ./refinery test examples
datasets:
  products: [{product: Anchor}]
tests:
  - name: an untidy order is cleaned and priced, once
    input:
      - &order {id: 1, customer: " Kiln Ltd ", country: gb, product: anchor, qty: "2", price: "1 189,50", status: PAID}
      - *order
    rows:
      - {id: 1, customer: Kiln Ltd, country: GB, product: anchor, qty: 2, price: 1189.50, status: PAID, total: 2379.00}

  - name: what cannot be priced or found is rejected, with its step
    input:
      - {id: 1, product: Anchor, qty: two, price: "1,00", status: PAID}
      - {id: 2, product: Kraken, qty: "1", price: "1,00", status: PAID}
    rows: []
    rejects:
      - {row: 1, step: quantity, reason: not an integer}
      - {row: 2, step: in-catalogue, column: product}
