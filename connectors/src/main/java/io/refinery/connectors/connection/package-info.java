/** Resolves a connection's name and URL to a database, folder, bucket or webhook. */
package io.refinery.connectors.connection;
