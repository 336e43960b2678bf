package io.refinery.service.doctor;

import io.refinery.contracts.report.Diagnosis;

/** A problem that ends its check. */
final class CheckFailure extends RuntimeException {
  private final transient Diagnosis diagnosis;

  CheckFailure(String check, String message, String fix) {
    super(message, null, false, false);
    diagnosis = Diagnosis.problem(check, message, fix);
  }

  Diagnosis diagnosis() {
    return diagnosis;
  }
}
