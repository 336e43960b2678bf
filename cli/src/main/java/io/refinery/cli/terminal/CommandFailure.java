package io.refinery.cli.terminal;

/** Ends a command with a message for the user, and no stack trace. */
public final class CommandFailure extends RuntimeException {
  private final int status;

  private CommandFailure(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  /** See {@link ExitStatus#REFUSED}. */
  public static CommandFailure refused(String message) {
    return new CommandFailure(ExitStatus.REFUSED, message);
  }

  public static CommandFailure failed(String message) {
    return new CommandFailure(ExitStatus.FAILED, message);
  }

  public int status() {
    return status;
  }
}
