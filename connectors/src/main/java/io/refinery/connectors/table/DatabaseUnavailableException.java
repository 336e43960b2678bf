package io.refinery.connectors.table;

import io.refinery.connectors.DataFailure;

/**
 * The database cannot be used just now. No row is at fault, and the same work may succeed later.
 */
public final class DatabaseUnavailableException extends DataFailure {
  public DatabaseUnavailableException(String message) {
    super(message);
  }
}
