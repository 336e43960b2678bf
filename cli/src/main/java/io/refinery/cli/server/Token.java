package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user's token. It is never an argument, which other users could see, nor in a message. */
final class Token {
  static final String VARIABLE = "REFINERY_TOKEN";
  static final String FILE = "REFINERY_TOKEN_FILE";

  private Token() {}

  /** The file is read at each call, as another program may renew it. */
  static @Nullable String in(Map<String, String> environment) {
    String token = environment.getOrDefault(VARIABLE, "");
    String file = environment.getOrDefault(FILE, "");
    String source = VARIABLE;
    if (token.isBlank() && !file.isBlank()) {
      source = "the file that " + FILE + " names";
      try {
        token = Documents.decode(Files.readAllBytes(Path.of(file)));
      } catch (IOException | Refusal e) {
        throw CommandFailure.refused(source + " cannot be read");
      }
    } else if (token.isBlank()) {
      return null;
    }
    token = token.strip().replaceFirst("(?i)^Bearer +", "");
    if (!token.matches("[!-~]+")) {
      throw CommandFailure.refused(source + " must hold one token, without spaces or line breaks");
    }
    return token;
  }
}
