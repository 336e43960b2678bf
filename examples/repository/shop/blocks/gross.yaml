name: gross
description: Adds tax to an amount.
technology: expression
inputs:
  net: {type: column}
  rate: {type: decimal, min: 0, max: 100}
outputs: {gross: decimal}
code: round($net * (100 + $rate) / 100, 2)
