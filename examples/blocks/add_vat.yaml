name: add_vat
description: Adds value added tax to an amount.
category: numbers
technology: expression
licence: CC0-1.0
inputs:
  net: {type: column, help: The amount before tax.}
  rate: {type: decimal, default: 19, min: 0, max: 100, help: The rate in per cent.}
  into: {type: column, default: gross, help: The column to write.}
outputs: {$into: decimal}
code: round($net * (100 + $rate) / 100, 2)
