-- A blank line ends a statement.
CREATE TABLE orders (
  record_key BYTES, id BIGINT, `at` STRING, customer STRING, country STRING, product STRING,
  qty STRING, price STRING, status STRING, channel STRING, `session` STRING
) WITH (
  $KAFKA,
  'topic' = '$SOURCE',
  'scan.startup.mode' = 'earliest-offset',
  'properties.group.id' = '$ROUND',
  'properties.isolation.level' = 'read_committed',
  'properties.max.poll.records' = '2000',
  'properties.receive.buffer.bytes' = '-1'
)

CREATE TABLE cleaned (
  record_key BYTES, id BIGINT, `at` STRING, customer STRING, country STRING, product STRING,
  qty INT, price DECIMAL(10, 2), status STRING, channel STRING, total DECIMAL(18, 2)
) WITH (
  $KAFKA,
  $SINK,
  'topic' = '$ROUND',
  'sink.transactional-id-prefix' = '$ROUND-cleaned',
  'value.json.encode.decimal-as-plain-number' = 'true'
)

CREATE TABLE rejects (
  record_key BYTES, id BIGINT, `at` STRING, customer STRING, country STRING, product STRING,
  qty STRING, price STRING, status STRING, channel STRING, `session` STRING, reason STRING
) WITH (
  $KAFKA,
  $SINK,
  'topic' = '$REJECTS',
  'sink.transactional-id-prefix' = '$ROUND-rejects'
)

CREATE TEMPORARY VIEW converted AS
SELECT *,
  TRY_CAST(qty AS INT) AS quantity,
  TRY_CAST(REPLACE(REPLACE(price, ' ', ''), ',', '.') AS DECIMAL(10, 2)) AS amount
FROM orders

CREATE TEMPORARY VIEW judged AS
SELECT *,
  CASE
    WHEN quantity IS NULL OR amount IS NULL THEN 'not a number'
    WHEN status = 'CANCELLED' THEN 'filtered'
    WHEN NOT is_known(product) THEN 'unknown product'
    ELSE 'out'
  END AS fate
FROM converted

EXECUTE STATEMENT SET BEGIN
  INSERT INTO cleaned
  SELECT record_key, id, `at`, COALESCE(TRIM(customer), 'unknown'), UPPER(country), product,
    quantity, amount, status, channel, CAST(quantity * amount AS DECIMAL(18, 2))
  FROM judged WHERE fate = 'out';
  INSERT INTO rejects
  SELECT record_key, id, `at`, customer, country, product, qty, price, status, channel, `session`, fate
  FROM judged WHERE fate NOT IN ('out', 'filtered');
END
