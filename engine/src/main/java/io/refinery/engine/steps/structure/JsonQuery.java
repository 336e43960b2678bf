package io.refinery.engine.steps.structure;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.JsonSmartJsonProvider;
import com.jayway.jsonpath.spi.mapper.JsonSmartMappingProvider;
import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JSONPath, without the parts that would backtrack or work in floating point. */
@Written(as = "JSONPath")
final class JsonQuery {
  private static final int MOST_LENGTH = 500;
  private static final Pattern QUOTED =
      Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"");
  private static final Pattern FUNCTION = Pattern.compile("\\.[^.\\[\\]()\\s]*\\(");
  private static final String FIX = "write it like $.lines[0].price or $.lines[?(@.qty > 1)].sku";

  private final JsonPath path;

  private JsonQuery(JsonPath path) {
    this.path = path;
  }

  public static JsonQuery read(Node node) {
    String text = Scalars.scalar(node).text();
    if (text.length() > MOST_LENGTH) {
      throw new Refusal(node.span(), "a path has at most " + MOST_LENGTH + " characters", null);
    }
    String bare = QUOTED.matcher(text).replaceAll("''");
    if (bare.contains("=~") || FUNCTION.matcher(bare).find()) {
      throw new Refusal(
          node.span(),
          "a path cannot hold functions or patterns",
          "extract the values, then work on them with formula or filter");
    } else if (count(bare, '[') != count(bare, ']')) {
      throw new Refusal(node.span(), "the brackets of this path do not pair up", FIX);
    }
    try {
      return new JsonQuery(JsonPath.compile(text));
    } catch (JsonPathException | IllegalArgumentException e) {
      throw new Refusal(node.span(), "this is not a JSONPath", FIX);
    }
  }

  boolean givesOneValue() {
    return path.isDefinite();
  }

  /** The value, the list of values or a {@link Failure}. */
  @Nullable Object find(Object document) {
    Walk walk = new Walk();
    try {
      Object found = path.read(document, walk.configuration());
      return found instanceof List<?> list ? Collections.unmodifiableList(list) : found;
    } catch (PathNotFoundException e) {
      return givesOneValue() ? null : List.of();
    } catch (JsonPathException e) {
      return new Failure("the path cannot be followed: " + e.getMessage());
    }
  }

  private static long count(String text, char wanted) {
    return text.chars().filter(c -> c == wanted).count();
  }

  /**
   * One search through our own maps and lists. It gives up rather than visit or gather without end.
   * The library spells out the way to each value, so long names make every step cost more.
   */
  private static final class Walk extends JsonSmartJsonProvider {
    private static final int NAME_CHARACTERS_A_STEP = 16;
    private static final int KEPT_CHARACTERS_A_STEP = 4;
    private static final int STEPS_TO_KEEP = 2;

    private long steps;
    private int stepsAVisit = 1;

    Configuration configuration() {
      return Configuration.builder()
          .jsonProvider(this)
          .mappingProvider(new JsonSmartMappingProvider())
          .build();
    }

    @Override
    public Object createArray() {
      return new ArrayList<>();
    }

    // Every value that is visited passes through one of these two.
    @Override
    public boolean isMap(Object value) {
      return visit() && super.isMap(value);
    }

    @Override
    public boolean isArray(Object value) {
      return visit() && super.isArray(value);
    }

    @Override
    public Collection<String> getPropertyKeys(Object object) {
      Collection<String> names = super.getPropertyKeys(object);
      for (String name : names) {
        stepsAVisit = Math.max(stepsAVisit, 1 + name.length() / NAME_CHARACTERS_A_STEP);
      }
      return names;
    }

    /** Each value that is found comes here, and so does the way to it. */
    @Override
    public void setArrayIndex(Object array, int index, @Nullable Object value) {
      take(STEPS_TO_KEEP);
      weigh(value);
      super.setArrayIndex(array, index, value);
    }

    private void weigh(@Nullable Object value) {
      take(value instanceof String text ? 1 + text.length() / KEPT_CHARACTERS_A_STEP : 1);
      if (value instanceof List<?> items) {
        items.forEach(this::weigh);
      } else if (value instanceof Map<?, ?> members) {
        members.keySet().forEach(this::weigh);
        members.values().forEach(this::weigh);
      }
    }

    private boolean visit() {
      take(stepsAVisit);
      return true;
    }

    private void take(int more) {
      steps += more;
      if (steps > Limits.PATH_VISITS) {
        throw new JsonPathException("it takes more than " + Limits.PATH_VISITS + " steps");
      }
    }
  }
}
