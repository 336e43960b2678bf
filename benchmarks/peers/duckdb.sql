-- Types are given, so no time goes on guessing them. The file is read once.
CREATE TEMPORARY TABLE judged AS
SELECT *,
  TRY_CAST(qty AS INTEGER) AS quantity,
  TRY_CAST(replace(replace(price, ' ', ''), ',', '.') AS DECIMAL(10, 2)) AS amount,
  CASE
    WHEN quantity IS NULL OR amount IS NULL THEN 'not a number'
    WHEN status = 'CANCELLED' THEN 'filtered'
    WHEN lower(product) IN (SELECT lower(product) FROM read_csv('products.csv', header = true)) THEN 'out'
    ELSE 'unknown product'
  END AS fate
FROM read_csv('orders.csv', header = true, all_varchar = true);

COPY (
  SELECT id, "at", coalesce(trim(customer), 'unknown') AS customer, upper(country) AS country, product,
    quantity AS qty, amount AS price, status, channel, quantity * amount AS total
  FROM judged WHERE fate = 'out'
) TO 'cleaned.csv';

COPY (
  SELECT * EXCLUDE (quantity, amount) FROM judged WHERE fate NOT IN ('out', 'filtered')
) TO 'rejects.jsonl';
