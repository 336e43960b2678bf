tests:
  - name: adds the tax, and makes a row for each tag
    input:
      - {price: 10.00, tags: "new, sale"}
    rows:
      - {price: 10.00, gross: 10.70, tag: new}
      - {price: 10.00, gross: 10.70, tag: sale}
  - name: keeps a sale without tags
    input:
      - {price: 100, tags: null}
    rows:
      - {price: 100, gross: 107, tag: untagged}
