/** How a meaning is declared, and detected in a column. */
package io.refinery.engine.meaning;
