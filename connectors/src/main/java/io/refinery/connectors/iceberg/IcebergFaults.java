package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.UnavailableException;
import java.io.UncheckedIOException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ValidationException;

/** Says what the library's exceptions mean, and whether waiting can mend them. */
final class IcebergFaults {
  private IcebergFaults() {}

  static RuntimeException explain(IcebergConnection connection, Exception fault) {
    Throwable root = fault;
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof DataRefusal || cause instanceof DataFailure) {
        return (RuntimeException) cause;
      }
      root = cause;
    }
    String start = "connection \"" + connection.name() + "\": ";
    String catalog = connection.description();
    String said =
        connection.url().withoutSecrets(requireNonNullElse(root.getMessage(), root.toString()));
    if (fault instanceof CommitStateUnknownException) {
      return new UnavailableException(
          start + catalog + " did not say whether it took the commit: " + said);
    } else if (fault instanceof CommitFailedException
        || fault instanceof AlreadyExistsException
        || fault instanceof NoSuchTableException) {
      return new UnavailableException(
          start + "another writer changed the table at the same moment: " + said);
    } else if (fault instanceof NotAuthorizedException || fault instanceof ForbiddenException) {
      return new UnavailableException(
          start + catalog + " denies access; check the secret, and what it may do: " + said);
    } else if (fault instanceof BadRequestException
        || fault instanceof NoSuchWarehouseException
        || fault instanceof ValidationException
        || fault instanceof IllegalArgumentException
        || fault instanceof UnsupportedOperationException) {
      return new DataRefusal(start + "Iceberg refuses this: " + said);
    } else if (fault instanceof RESTException || fault instanceof UncheckedIOException) {
      return new UnavailableException(start + catalog + " is not available: " + said);
    }
    DataFailure unknown = new DataFailure(start + "Iceberg failed: " + said);
    unknown.setStackTrace(root.getStackTrace());
    return unknown;
  }
}
