package io.refinery.contracts.job;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An amount of memory in which a run can start. */
@Written(as = "an amount of memory")
public record Memory(int megabytes) {
  private static final int LEAST = 64;
  private static final int PER_GIGABYTE = 1024;
  private static final Pattern AMOUNT = Pattern.compile("(?i)([0-9]{1,6}) ?([mg])(?:i?b|i)?");

  public static Memory read(Node node) {
    String text = Scalars.scalar(node).text();
    Matcher amount = AMOUNT.matcher(text);
    if (!amount.matches()) {
      throw new Refusal(
          node.span(), "\"" + text + "\" is not an amount of memory", "write it like 512m or 2g");
    }
    int megabytes =
        Integer.parseInt(amount.group(1))
            * (amount.group(2).equalsIgnoreCase("g") ? PER_GIGABYTE : 1);
    if (megabytes < LEAST) {
      throw new Refusal(node.span(), "at least " + LEAST + "m of memory are needed", null);
    }
    return new Memory(megabytes);
  }

  @Override
  public String toString() {
    return megabytes % PER_GIGABYTE == 0 ? megabytes / PER_GIGABYTE + "g" : megabytes + "m";
  }
}
