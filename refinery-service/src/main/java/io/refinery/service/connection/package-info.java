/** Saves, checks and browses connections. */
package io.refinery.service.connection;
