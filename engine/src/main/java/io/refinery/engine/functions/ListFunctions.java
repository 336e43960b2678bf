package io.refinery.engine.functions;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Functions(Functions.Kind.LISTS)
final class ListFunctions {
  private ListFunctions() {}

  @Does(
      help = "The number of items in a list, or of fields in an object.",
      gives = Type.INTEGER,
      examples = {"size(split('a b', ' ')) → 2", "size(parse_json('{}')) → 0"})
  static Term size(Call call, Term list) {
    if (!Set.of(Type.LIST, Type.OBJECT, Type.ANY).contains(list.type())) {
      throw call.place()
          .refusal(
              list.describe() + ", but a list or an object is needed",
              "length(…) counts the characters of text");
    }
    return list.map(Type.INTEGER, ListFunctions::count);
  }

  @Does(
      help =
          "Whether text holds other text, a list holds an item, or an object has a field. Items match as keys do.",
      gives = Type.BOOLEAN,
      examples = {
        "contains('refinery', 'fine') → true",
        "contains(split('12,5', ','), 1) → false",
        "contains(parse_json('{\"a\":null}'), 'a') → true"
      })
  static boolean contains(Object whole, Object part) {
    if (whole instanceof List<?> list) {
      String key = Keys.canonical(part);
      return list.stream().anyMatch(item -> item != null && Keys.canonical(item).equals(key));
    }
    String text = Values.text(part);
    return whole instanceof Map<?, ?> object
        ? object.containsKey(text)
        : Values.text(whole).contains(text);
  }

  @Does(
      help = "The items of a list as text, with a separator between them. Nulls are left out.",
      gives = Type.STRING,
      examples = "join(parse_json('[1,null,\"b\"]'), '; ') → \"1; b\"")
  static Object join(List<?> list, String separator) {
    List<String> texts = list.stream().filter(Objects::nonNull).map(Values::text).toList();
    return (texts.size() - 1L) * separator.length() > Limits.TEXT_LENGTH
        ? Characters.TOO_LONG
        : String.join(separator, texts);
  }

  @Does(
      help = "The names of an object's fields, as a list.",
      gives = Type.LIST,
      examples = "keys(parse_json('{\"b\":1,\"a\":2}')) → [\"b\",\"a\"]")
  static List<?> keys(Map<?, ?> object) {
    return List.copyOf(object.keySet());
  }

  @Does(
      help = "The value as JSON text.",
      gives = Type.STRING,
      examples = "to_json(split('a', ',')) → \"[\\\"a\\\"]\"")
  static String toJson(Object value) {
    return Json.write(value);
  }

  @Does(
      help = "The value that JSON text holds.",
      examples = "parse_json('{\"a\":[1.50]}').a[0] → 1.50")
  static @Nullable Object parseJson(String text) {
    return Json.parse(text);
  }

  private static Object count(Object value) {
    if (value instanceof Map<?, ?> object) {
      return (long) object.size();
    }
    return value instanceof List<?> list
        ? (Object) (long) list.size()
        : Failure.of(value, "is not a list or an object");
  }
}
