package io.refinery.service.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.report.Verdict;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.BaseVersion;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.RequestConditions;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Adds keys to a dataset as a step compares them. Two rows for one key would make every join on it
 * write its rows twice.
 */
@Singleton
public record DatasetKeys(DatasetLibrary library, Datasets datasets) {
  private static final int ATTEMPTS = 5;

  /** A value that a step looked for: its text, and whether that stood for a number. */
  public record SoughtKey(String text, boolean isNumber) {
    Object value() {
      return isNumber && NumberText.isBareNumber(text) ? new BigDecimal(text) : text;
    }
  }

  /**
   * Adds a row for each key that the dataset lacks. Of several spellings, the first is taken.
   *
   * @param joins how the steps that join on this column compare it, by their ids
   */
  public Verdict add(
      String name,
      String columnName,
      KeyRule rule,
      List<SoughtKey> keys,
      Map<String, KeyRule> joins) {
    for (int attempt = 1; ; attempt++) {
      int version = library.show(name).version();
      try {
        // Someone else may be adding the same keys.
        return new RequestConditions(null, Map.of(name, new BaseVersion(version, null)))
            .during(() -> addTo(name, version, columnName, rule, keys, joins));
      } catch (DeclinedException declined) {
        if (declined.verdict().outcome() != Verdict.Outcome.STALE || attempt == ATTEMPTS) {
          throw declined;
        }
      }
    }
  }

  private Verdict addTo(
      String name,
      int version,
      String columnName,
      KeyRule rule,
      List<SoughtKey> keys,
      Map<String, KeyRule> joins) {
    Dataset dataset = datasets.find(name);
    Column column = dataset == null ? null : dataset.rowSchema().find(columnName);
    if (dataset == null || column == null) {
      throw DeclinedException.refused(name, name + " has no column " + Values.quote(columnName));
    }
    List<SoughtKey> added = lacking(keys, dataset, column, rule);
    if (added.isEmpty()) {
      return Verdict.of(
          name, Verdict.Outcome.UNCHANGED, version, name + " has these values already");
    }
    joins.forEach(
        (step, looser) -> {
          Set<SoughtKey> apart = Set.copyOf(lacking(added, dataset, column, looser));
          for (SoughtKey key : added) {
            if (!apart.contains(key)) {
              throw DeclinedException.refused(
                  name,
                  "nothing was added: the step %s takes %s for another value of %s, and would write its rows twice; standardize the spelling, or have both steps compare alike"
                      .formatted(step, Values.quote(key.text()), name));
            }
          }
        });
    String rows =
        added.stream()
            .map(key -> Json.write(Map.of(column.name(), key.text())) + "\n")
            .collect(Collectors.joining());
    return library.add(
        name,
        new Upload(
            "the rejected values",
            "{format: jsonl}",
            new ByteArrayInputStream(rows.getBytes(UTF_8))));
  }

  private static List<SoughtKey> lacking(
      List<SoughtKey> keys, Dataset dataset, Column column, KeyRule rule) {
    KeyIndex known = dataset.index(List.of(column.name()), rule);
    Set<String> spellings = new HashSet<>();
    Set<String> numbers = new HashSet<>();
    List<SoughtKey> lacking = new ArrayList<>();
    // A number meets every text that spells it, but not the reverse, so texts come first.
    for (SoughtKey key : keys.stream().sorted(Comparator.comparing(SoughtKey::isNumber)).toList()) {
      if (!known.contains(key.value(), key.text())) {
        boolean byValue = key.isNumber() || column.type().isNumber();
        boolean isNewSpelling = spellings.add(rule.normal(key.text()));
        boolean isNewValue = numbers.add(Keys.canonical(new SoughtKey(key.text(), true).value()));
        if (isNewSpelling && (isNewValue || !byValue)) {
          lacking.add(key);
        }
      }
    }
    return lacking;
  }
}
