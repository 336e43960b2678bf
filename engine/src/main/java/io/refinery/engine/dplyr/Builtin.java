package io.refinery.engine.dplyr;

import io.refinery.engine.expression.Term;
import java.util.function.Function;

/** A function of R that can be used inside a verb. */
record Builtin(Signature signature, String help, Function<Call, Term> body) {
  Builtin(String signature, String help, Function<Call, Term> body) {
    this(Signature.of(signature), help, body);
  }
}
