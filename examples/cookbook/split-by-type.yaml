name: split-by-type
source: {topic: shop.events}
steps:
  - op: route
    id: kind
    routes: {sale: type == 'sale', review: type == 'review', other: "true"}
  - {op: formula, id: priced, input: kind.sale, column: total, expression: qty * price}
  - {op: mask, id: nameless, input: kind.review, column: author, width: 3}
targets:
  - {input: priced, topic: shop.sales}
  - {input: nameless, topic: shop.reviews}
  - {input: kind.other, topic: shop.unknown}
