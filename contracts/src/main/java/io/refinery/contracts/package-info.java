/** The limits and topic names that all modules share. */
package io.refinery.contracts;
