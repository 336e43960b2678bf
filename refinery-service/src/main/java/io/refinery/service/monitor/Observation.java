package io.refinery.service.monitor;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Monitor;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * What a monitor has just found.
 *
 * @param detail the measure and its threshold, in words
 * @param arrived how many records had reached the flow's source
 */
record Observation(boolean isBreach, String detail, long arrived) {

  static String share(double share) {
    return new BigDecimal(100 * share, new MathContext(3)).stripTrailingZeros().toPlainString()
        + "%";
  }

  /** The window as the flow has it. */
  static String window(Monitor monitor) {
    return monitor.node().get("window") instanceof Node.Scalar given ? given.text() : "1h";
  }

  static double above(Monitor monitor) {
    return monitor.above() == null ? 0 : monitor.above().doubleValue();
  }
}
