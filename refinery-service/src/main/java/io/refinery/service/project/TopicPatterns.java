package io.refinery.service.project;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.refinery.contracts.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Has the patterns in a flow's text read the new names of topics in place of the old. */
final class TopicPatterns {
  private static final String PATTERN = "topic_pattern";
  private static final String EXCEPT = "except_topics";
  private static final Pattern SOURCE_KEY =
      Pattern.compile("(flow\\.)?(source|sources\\.[^.]+)\\.\\w+");

  private TopicPatterns() {}

  static String following(Map<String, String> newNames, String text) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    var unused =
        YamlEditor.of(
            text,
            (path, value) -> {
              if (SOURCE_KEY.matches(path)) {
                values.computeIfAbsent(path, first -> new ArrayList<>()).add(value);
              }
              return value;
            });
    String result = text;
    for (Map.Entry<String, List<String>> key : values.entrySet()) {
      if (key.getKey().endsWith("." + PATTERN)) {
        String source = key.getKey().substring(0, key.getKey().length() - PATTERN.length());
        List<String> excepted = values.getOrDefault(source + EXCEPT, List.of());
        result = inSource(result, source, key.getValue().get(0), excepted, newNames);
      }
    }
    return result;
  }

  private static String inSource(
      String text,
      String source,
      String pattern,
      List<String> excepted,
      Map<String, String> newNames) {
    StringBuilder wider = new StringBuilder(pattern);
    Set<String> left = new TreeSet<>(excepted);
    newNames.forEach(
        (old, name) -> {
          boolean wasRead = reads(pattern, old) && !excepted.contains(old);
          if (wasRead) {
            left.add(old);
          }
          if (wasRead && !reads(pattern, name)) {
            wider.append('|').append(Pattern.quote(name));
          } else if (!wasRead && reads(pattern, name)) {
            left.add(name);
          }
        });
    return excepted.containsAll(left)
        ? text
        : YamlEditor.setting(
            YamlEditor.setting(text, source + PATTERN, wider.toString()),
            source + EXCEPT,
            List.copyOf(left));
  }

  private static boolean reads(String pattern, String topic) {
    try {
      return !Topics.isInternal(topic) && Pattern.matches(pattern, topic);
    } catch (PatternSyntaxException ofADraft) {
      return false;
    }
  }
}
