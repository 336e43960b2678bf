package io.refinery.service.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredAnswer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts on changes that came with an idempotency key. Each is stored in the transaction that
 * makes its change, so a repeat finds it whichever instance was asked, and whichever decides.
 */
public final class IdempotentVerdicts {
  private static final Duration KEPT_FOR = Duration.ofDays(1);
  private static final int MOST_KEPT = 1_000;

  private IdempotentVerdicts() {}

  public static @Nullable Verdict find(String key, Catalog catalog) {
    StoredAnswer answer = catalog.find(EntryKind.ANSWER, key);
    try {
      return answer == null
          ? null
          : ControllerClient.JSON.readValue(answer.getVerdict(), Verdict.class);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A refusal changed nothing, so the same request may be tried again. */
  public static void keep(String key, Verdict verdict, CatalogChanges changes) {
    if (DeclinedException.isMet(verdict)) {
      String json = ControllerClient.JSON.valueToTree(verdict).toString();
      changes.put(EntryKind.ANSWER, key, new StoredAnswer(key, json, changes.now()));
    }
  }

  public static void tidy(CatalogChanges changes) {
    List<StoredAnswer> newestFirst =
        changes.catalog().all(EntryKind.ANSWER).stream()
            .sorted(Comparator.comparingLong(StoredAnswer::getDecidedAt).reversed())
            .toList();
    for (int place = 0; place < newestFirst.size(); place++) {
      StoredAnswer answer = newestFirst.get(place);
      if (place >= MOST_KEPT || answer.getDecidedAt() + KEPT_FOR.toMillis() < changes.now()) {
        changes.remove(EntryKind.ANSWER, answer.getId());
      }
    }
  }
}
