/** The interfaces through which a step sorts and holds more rows than fit in memory. */
package io.refinery.engine.workspace;
