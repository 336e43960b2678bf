package io.refinery.engine.expression;

import io.refinery.contracts.document.Spelling;
import io.refinery.engine.plugin.Declarations;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every declared function, by name. It is loaded when an expression first calls one. */
public final class FunctionCatalogue {
  private static final Map<String, DeclaredFunction> ENTRIES = load();

  private FunctionCatalogue() {}

  public static Collection<DeclaredFunction> entries() {
    return Collections.unmodifiableCollection(ENTRIES.values());
  }

  /** Calls a function of plain values, for a language that has checked the arguments itself. */
  public static Term call(String name, Term... arguments) {
    return Objects.requireNonNull(find(name), name).apply(List.of(arguments));
  }

  static @Nullable DeclaredFunction find(String name) {
    return ENTRIES.get(name);
  }

  static String fixForUnknown(String name, Set<String> alsoKnown) {
    String usual =
        switch (name) {
          case "sum", "count", "avg", "mean", "median" ->
              alsoKnown.isEmpty()
                  ? "an aggregate step works this out over many rows, and list_sum and list_mean over a list"
                  : null;
          case "min", "max" -> "least and greatest pick among the values of one row";
          case "ifnull", "nvl" -> "write coalesce(a, b)";
          case "isnull", "is_null" -> "write x is null";
          case "len", "char_length" -> "write length(text)";
          case "substr", "mid" -> "write substring(text, start, length)";
          case "power" -> "write pow(base, exponent)";
          case "log" -> "write ln(x) or log10(x)";
          case "today" -> "write to_date(now())";
          default -> null;
        };
    if (usual != null) {
      return usual;
    }
    String nearest =
        Spelling.nearest(
            name, Stream.concat(alsoKnown.stream(), ENTRIES.keySet().stream()).toList());
    return nearest == null
        ? "the reference of functions lists them all"
        : "did you mean \"" + nearest + "\"?";
  }

  private static Map<String, DeclaredFunction> load() {
    Map<String, DeclaredFunction> entries = new TreeMap<>();
    for (Class<?> type : Declarations.annotated(Functions.class)) {
      for (Method method : type.getDeclaredMethods()) {
        Does does = method.getAnnotation(Does.class);
        DeclaredFunction function = does == null ? null : new DeclaredFunction(method, does);
        if (function != null && entries.put(function.name(), function) != null) {
          throw new IllegalStateException("two functions are called " + function.name());
        }
      }
    }
    return entries;
  }
}
