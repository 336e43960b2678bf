SELECT add_typed(20), add_typed(30), add_endless(20);
UPDATE typed SET small = 1 WHERE id IN (1, 12);
UPDATE typed SET id = id + 100 WHERE id IN (10, 31);
DELETE FROM typed WHERE id IN (0, 32);

UPDATE large SET edits = 1;
UPDATE large_full SET edits = 1;
UPDATE large_full SET id = 101 WHERE id = 1;
