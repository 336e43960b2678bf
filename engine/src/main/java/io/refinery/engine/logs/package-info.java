/** Parsers of log lines, each of which takes time in proportion to the line. */
package io.refinery.engine.logs;
