tests:
  - name: each event reaches the topic of its type
    input:
      - {$key: e1, type: sale, qty: 3, price: 2.5}
      - {$key: e2, type: review, author: Imogen, stars: 4}
      - {$key: e3, type: ping}
    outputs:
      shop.sales: [{$key: e1, type: sale, qty: 3, price: 2.5, total: 7.5}]
      shop.reviews: [{$key: e2, type: review, author: "***", stars: 4}]
      shop.unknown: [{$key: e3, type: ping}]
