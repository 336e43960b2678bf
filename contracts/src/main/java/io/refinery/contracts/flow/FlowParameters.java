package io.refinery.contracts.flow;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Node.Mapping;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.contracts.document.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts the values of a document's {@code parameters} in place of {@code ${name}}. They go into
 * parsed values, so none can become a key or a step.
 */
public final class FlowParameters {
  public static final String KEY = "parameters";

  private static final String NAME = "[A-Za-z_]\\w*+";
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(" + NAME + ")}");

  private final Map<String, Scalar> values;
  private long room = Limits.FLOW_BYTES;

  private FlowParameters(Map<String, Scalar> values) {
    this.values = values;
  }

  /** The parameters of a flow or of a job's flow, with their values as they are written. */
  public static Map<String, Scalar> declaredIn(Node document) {
    Map<String, Scalar> values = new LinkedHashMap<>();
    Node declared = document.nearest("flow") instanceof Mapping flow ? flow.get(KEY) : null;
    if (declared instanceof Mapping parameters) {
      for (Mapping.Entry entry : parameters.entries()) {
        if (!entry.key().text().matches(NAME)) {
          throw new Refusal(
              entry.key().span(),
              "a parameter cannot have this name",
              "use letters, digits and _, and start with a letter");
        }
        if (!(entry.value() instanceof Scalar value)) {
          throw new Refusal(
              entry.value().span(),
              "a parameter has one value",
              "give text, a number, true or false");
        }
        values.put(entry.key().text(), value);
      }
    }
    return values;
  }

  /**
   * The flow or job with its parameters filled in, or a {@link Refusal}. Places stay as written.
   */
  public static Node fill(Node document) {
    Map<String, Scalar> values = declaredIn(document);
    if (values.isEmpty()) {
      return document;
    }
    values.forEach(
        (name, value) -> {
          if (value.kind() == Scalar.Kind.NULL) {
            throw new Refusal(
                value.span(),
                "the parameter " + name + " has no value",
                "write one here, or give --set " + name + "=VALUE");
          } else if (REFERENCE
              .matcher(value.text())
              .results()
              .anyMatch(used -> values.containsKey(used.group(1)))) {
            throw new Refusal(
                value.span(),
                "a parameter cannot use another",
                "write both where the value is needed");
          }
        });
    return new FlowParameters(values).fill(document, document.nearest("flow"));
  }

  private Node fill(Node node, Node flow) {
    if (node instanceof Scalar scalar) {
      return fill(scalar);
    } else if (node instanceof Node.Sequence list) {
      return new Node.Sequence(
          list.items().stream().map(item -> fill(item, flow)).toList(), list.span());
    }
    Mapping mapping = (Mapping) node;
    List<Mapping.Entry> entries = new ArrayList<>();
    for (Mapping.Entry entry : mapping.entries()) {
      boolean stays =
          hasOwnDollars(mapping, entry.key().text(), mapping.span().equals(flow.span()));
      entries.add(stays ? entry : new Mapping.Entry(entry.key(), fill(entry.value(), flow)));
    }
    return new Mapping(List.copyOf(entries), mapping.span());
  }

  /** Blocks, code and a replacement have their own use for {@code ${name}}. */
  private static boolean hasOwnDollars(Mapping owner, String key, boolean isFlow) {
    if (isFlow) {
      return key.equals(KEY) || key.equals("blocks");
    }
    return owner.get("op") instanceof Scalar op
        && (key.equals("code") || (key.equals("with") && op.text().equals("replace")));
  }

  private Scalar fill(Scalar scalar) {
    Matcher reference = REFERENCE.matcher(scalar.text());
    Scalar alone = reference.matches() ? values.get(reference.group(1)) : null;
    String text =
        reference.replaceAll(
            used -> Matcher.quoteReplacement(valueFor(used.group(1), used.group(), scalar)));
    return text.equals(scalar.text())
        ? scalar
        : new Scalar(
            text, alone == null ? Scalar.Kind.TEXT : alone.kind(), scalar.span(), scalar.written());
  }

  private String valueFor(String name, String written, Scalar where) {
    Scalar value = values.get(name);
    room -= value == null ? 0 : value.text().length();
    if (room < 0) {
      throw new Refusal(
          where.span(),
          "with its parameters, this is longer than the limit of "
              + Limits.FLOW_BYTES / 1024
              + " KiB",
          "keep long lists of values in a dataset");
    }
    return value == null ? written : value.text();
  }
}
