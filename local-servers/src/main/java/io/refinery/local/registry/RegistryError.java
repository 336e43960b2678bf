package io.refinery.local.registry;

/** A request that is refused, with the error code that Confluent's clients know it by. */
final class RegistryError extends RuntimeException {
  static final int BAD_REQUEST = 400;
  static final int FORBIDDEN = 403;
  static final int NO_SUCH_PATH = 404;
  static final int INCOMPATIBLE = 409;
  static final int TOO_LARGE = 413;
  static final int NO_SUBJECT = 40401;
  static final int NO_VERSION = 40402;
  static final int NO_SCHEMA = 40403;
  static final int SUBJECT_SOFT_DELETED = 40404;
  static final int SUBJECT_NOT_SOFT_DELETED = 40405;
  static final int VERSION_SOFT_DELETED = 40406;
  static final int VERSION_NOT_SOFT_DELETED = 40407;
  static final int NO_SUBJECT_LEVEL = 40408;
  static final int INVALID_SCHEMA = 42201;
  static final int INVALID_VERSION = 42202;
  static final int INVALID_LEVEL = 42203;
  static final int NOT_PERMITTED = 42205;
  static final int REFERENCED = 42206;
  static final int INVALID_SUBJECT = 42208;
  static final int STORE_FAILED = 50001;

  private final int code;

  RegistryError(int code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  int code() {
    return code;
  }

  /** A long code starts with its HTTP status. */
  int status() {
    return code > 999 ? code / 100 : code;
  }
}
