/** A task's counts, positions and open rejects. */
package io.refinery.stream.ledger;
