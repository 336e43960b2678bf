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
import java.util.Collections;
import java.util.List;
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

  /** One search through our own maps and lists. It gives up rather than visit without end. */
  private static final class Walk extends JsonSmartJsonProvider {
    private int visits;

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

    private boolean visit() {
      if (++visits > Limits.PATH_VISITS) {
        throw new JsonPathException("it takes more than " + Limits.PATH_VISITS + " steps");
      }
      return true;
    }
  }
}
