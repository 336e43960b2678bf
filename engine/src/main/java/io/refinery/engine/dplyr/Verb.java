package io.refinery.engine.dplyr;

import java.util.function.Consumer;

/**
 * A verb of dplyr. Its signature leaves out the data, which comes through the pipe.
 *
 * @param template a use of it, with each part to fill in as {@code ${name}}
 */
record Verb(Signature signature, String help, String template, Consumer<Call> body) {
  Verb(String signature, String help, String template, Consumer<Call> body) {
    this(Signature.of(signature), help, template, body);
  }
}
