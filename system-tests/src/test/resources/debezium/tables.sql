CREATE TYPE mood AS ENUM ('sad', 'glad');

CREATE TABLE typed (
  id integer PRIMARY KEY, flag boolean, small smallint, big bigint, ratio real, measure float8,
  price numeric(12, 2), amount numeric, cash money,
  day date, clock time, clock3 time(3), zoned_clock timetz,
  stamp timestamp, stamp3 timestamp(3), instant timestamptz, span interval,
  blob bytea, uid uuid, doc json, docb jsonb, bits bit(10), mood mood, address inet,
  period int4range, fixed char(4), note text DEFAULT 'none',
  words text[], counts integer[], prices numeric(6, 2)[], days date[], stamps timestamp[], uids uuid[]);

CREATE FUNCTION add_typed(first integer) RETURNS void LANGUAGE sql AS $$
  INSERT INTO typed VALUES
    (first, true, 7, 9007199254740993, 0.1, 0.1, 1234.50, 0.000000000000000000000123, 12.34,
     '2024-02-29', '23:59:59.999999', '09:30:00.123', '10:30:00.5+01',
     '2026-01-31 09:30:00.123456', '2026-01-31 09:30:00.123', '2026-01-31 09:30:00.123456+05:30',
     '3 days 04:05:06.5', '\x00ff10', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": [1, 2.50]}',
     '{"a": "é"}', B'0100000101', 'glad', '10.0.0.0/8', '[1,5)', 'ab', 'a "quoted" 𝄞',
     '{"a,b",NULL,""}', '{1,NULL,-3}', '{1.50,NULL}', '{2024-02-29}',
     '{"2026-01-31 09:30:00.123"}', '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}'),
    (first + 1, false, -32768, -9223372036854775808, -3.4e38, 1e-300, -0.01,
     123456789012345678901234567890.5, -0.01,
     '1900-01-01', '00:00', '00:00', '00:00+00',
     '1969-12-31 23:59:59.999', '1900-01-01', '1969-12-31 23:59:59.999999+00',
     '-00:00:01', '', '00000000-0000-0000-0000-000000000000', '"text"', '12', B'0000000001', 'sad',
     '::1', 'empty', '', '', '{}', '{}', '{}', '{}', '{}', '{}');
  INSERT INTO typed (id, note) VALUES (first + 2, NULL);
  INSERT INTO typed (id) VALUES (first + 3);
$$;

-- One value that is not finite in each row.
CREATE TABLE endless (
  id integer PRIMARY KEY, amount numeric, measure float8, day date, stamp timestamp,
  stamp3 timestamp(3), instant timestamptz);

CREATE FUNCTION add_endless(first integer) RETURNS void LANGUAGE sql AS $$
  INSERT INTO endless (id, amount) VALUES (first, 'NaN'), (first + 1, 'Infinity'), (first + 2, '-Infinity');
  INSERT INTO endless (id, measure) VALUES (first + 3, 'NaN'), (first + 4, 'Infinity'), (first + 5, '-Infinity');
  INSERT INTO endless (id, day) VALUES (first + 6, 'infinity'), (first + 7, '-infinity');
  INSERT INTO endless (id, stamp) VALUES (first + 8, 'infinity'), (first + 9, '-infinity');
  INSERT INTO endless (id, stamp3) VALUES (first + 10, 'infinity'), (first + 11, '-infinity');
  INSERT INTO endless (id, instant) VALUES (first + 12, 'infinity'), (first + 13, '-infinity');
$$;

-- One value in each row that is too large to be kept in it.
CREATE TABLE large (
  id integer PRIMARY KEY, edits integer NOT NULL DEFAULT 0, body text, blob bytea, docb jsonb,
  words text[], counts integer[], bigs bigint[], days date[], uids uuid[], measures float8[],
  prices numeric(12, 2)[], stamps timestamp[]);

CREATE VIEW noise AS SELECT n, md5(n::text) AS word, hashint4(n) AS number FROM generate_series(1, 900) n;
INSERT INTO large (id, body) SELECT 1, string_agg(word, '') FROM noise;
INSERT INTO large (id, blob) SELECT 2, decode(string_agg(word, ''), 'hex') FROM noise;
INSERT INTO large (id, docb) SELECT 3, jsonb_agg(word) FROM noise;
INSERT INTO large (id, words) SELECT 4, array_agg(word) FROM noise;
INSERT INTO large (id, counts) SELECT 5, array_agg(number) FROM noise;
INSERT INTO large (id, bigs) SELECT 6, array_agg(number) FROM noise;
INSERT INTO large (id, days) SELECT 7, array_agg(date '2000-01-01' + number % 30000) FROM noise;
INSERT INTO large (id, uids) SELECT 8, array_agg(word::uuid) FROM noise;
INSERT INTO large (id, measures) SELECT 9, array_agg(number) FROM noise;
INSERT INTO large (id, prices) SELECT 10, array_agg(number) FROM noise;
INSERT INTO large (id, stamps) SELECT 11, array_agg(to_timestamp(number)) FROM noise;

CREATE TABLE large_full (LIKE large INCLUDING ALL);
ALTER TABLE large_full REPLICA IDENTITY FULL;
INSERT INTO large_full SELECT * FROM large;

SELECT add_typed(0), add_typed(10), add_endless(0);
