/** Suggests steps for a column. */
package io.refinery.engine.suggestion;
