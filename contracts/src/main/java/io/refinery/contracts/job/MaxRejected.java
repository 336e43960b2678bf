package io.refinery.contracts.job;

import java.math.BigDecimal;

/** The most that a run may reject and still write: a number of records, or a share of them. */
public record MaxRejected(BigDecimal amount, boolean isPercent) {
  private static final String RULE = "give a number of records, such as 10, or a share, such as 5%";
  private static final BigDecimal ALL = BigDecimal.valueOf(100);

  /** Throws an {@link IllegalArgumentException} that says what to write. */
  public static MaxRejected parse(String text) {
    if (text.matches("\\d{1,18}")) {
      return new MaxRejected(new BigDecimal(text), false);
    } else if (text.matches("\\d{1,3}(\\.\\d{1,18})?%?")) {
      BigDecimal percent =
          text.endsWith("%")
              ? new BigDecimal(text.replace("%", ""))
              : new BigDecimal(text).multiply(ALL);
      if (percent.compareTo(ALL) <= 0) {
        return new MaxRejected(percent, true);
      }
    }
    throw new IllegalArgumentException(RULE);
  }

  public boolean allows(long rejected, long of) {
    BigDecimal most = isPercent ? amount.multiply(BigDecimal.valueOf(of)).movePointLeft(2) : amount;
    return BigDecimal.valueOf(rejected).compareTo(most) <= 0;
  }

  @Override
  public String toString() {
    return amount.stripTrailingZeros().toPlainString() + (isPercent ? "%" : "");
  }
}
