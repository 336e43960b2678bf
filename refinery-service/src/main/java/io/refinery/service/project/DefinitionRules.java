package io.refinery.service.project;

import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is particular to one kind of thing that is stored as a short text, such as a job. */
public interface DefinitionRules {
  /** What users call one, such as "job". */
  String kind();

  /** The text to store. This comes before anything reaches Kafka, so it can keep secrets out. */
  default String admit(String name, String text) {
    return text;
  }

  /** Throws a {@code Refusal} or {@code Declined}. It runs on the controller's one thread. */
  void check(StoredDefinition definition, Catalog catalog);

  /** Hears that one is about to be replaced or deleted. */
  default void leaving(StoredDefinition definition, CatalogChanges changes) {}

  /** What keeps it from being deleted, each as words such as "the flow orders". */
  default List<String> usersOf(StoredDefinition definition, Catalog catalog) {
    return List.of();
  }

  /** What an import of this text would take away for good, in words; or null. */
  default @Nullable String lossBy(StoredDefinition before, String text) {
    return null;
  }

  /** The names of the connections that it needs. */
  default Set<String> connectionsOf(StoredDefinition definition, Catalog catalog) {
    return Set.of();
  }
}
