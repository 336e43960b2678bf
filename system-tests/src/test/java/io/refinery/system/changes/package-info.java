/** Flows on the events of Debezium's own engine, which follows a real PostgreSQL. */
package io.refinery.system.changes;
