package io.refinery.local.orders;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.local.orders.Order.RecordResult;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Makes up orders as an untidy shop would send them. The same seed gives the same orders. */
public final class Orders {
  private static final double QUANTITY_IN_WORDS = 0.005;
  private static final double CANCELLED = 0.05;
  private static final double UNKNOWN_PRODUCT = 0.02;
  private static final double NO_CUSTOMER = 0.03;
  private static final double LOWER_CASE_PRODUCT = 0.1;

  private static final List<String> SHOPS =
      List.of("Kiln", "Northway", "Rope & Oar", "Möwe AG", "Étoile", "青葉物産");
  private static final List<String> COUNTRIES =
      List.of("gb", "GB", "es", "No", "na", "CA", "kr", "IT");
  private static final List<String> CHANNELS = List.of("web", "app", "phone");
  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final List<String> products;
  private final Random random;

  public Orders(List<String> products, long seed) {
    this.products = List.copyOf(products);
    this.random = new Random(seed);
  }

  /**
   * The expected result assumes that quantities are converted first, then orders filtered, then
   * validated.
   */
  public Order next(long id, Instant at) {
    int quantity = random.nextInt(1, 21);
    int cents = random.nextInt(1, 250_001);
    boolean inWords = happens(QUANTITY_IN_WORDS);
    boolean cancelled = happens(CANCELLED);
    boolean unknown = happens(UNKNOWN_PRODUCT);
    String product = oneOf(products) + (unknown ? " XL" : "");

    ObjectNode order = JsonNodeFactory.instance.objectNode();
    order.put("id", id);
    order.put("at", MILLISECONDS.format(at));
    order.put("customer", happens(NO_CUSTOMER) ? null : paddedCustomer());
    order.put("country", oneOf(COUNTRIES));
    order.put("product", happens(LOWER_CASE_PRODUCT) ? product.toLowerCase(Locale.ROOT) : product);
    order.put("qty", inWords ? "seven" : String.valueOf(quantity));
    order.put("price", withDecimalComma(cents));
    order.put("status", cancelled ? "CANCELLED" : "PAID");
    order.put("channel", oneOf(CHANNELS));
    order.put("session", "s-" + HexFormat.of().toHexDigits(random.nextLong()));

    RecordResult result = unknown ? RecordResult.REJECTED : RecordResult.OUT;
    if (inWords || cancelled) {
      result = inWords ? RecordResult.REJECTED : RecordResult.FILTERED;
    }
    return new Order(id, order.toString(), result, (long) quantity * cents);
  }

  private String paddedCustomer() {
    String name = oneOf(SHOPS) + " " + random.nextInt(50_000);
    return oneOf(List.of(name, " " + name + " ", name + "  "));
  }

  private static String withDecimalComma(int cents) {
    return String.format(Locale.ROOT, "%,d", cents / 100).replace(',', ' ')
        + String.format(Locale.ROOT, ",%02d", cents % 100);
  }

  private boolean happens(double chance) {
    return random.nextDouble() < chance;
  }

  private String oneOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
