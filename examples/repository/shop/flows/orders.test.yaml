tests:
  - name: prices an order once, however often it comes
    input:
      - {id: 1, qty: 2, price: 5.00}
      - {id: 1, qty: 2, price: 5.00}
    rows:
      - {id: 1, qty: 2, price: 5.00, net: 10.00, gross: 11.90}
