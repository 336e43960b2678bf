package io.refinery.service.project;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.service.catalog.DeclinedException;
import org.jspecify.annotations.Nullable;

/** What is said of a project itself, as in an export's {@code project.yaml}. */
public record ProjectDefinition(
    @Param("The project's name.") String name,
    @Param("What the project is for.") @Nullable String description) {

  public static ProjectDefinition parse(String text, String fileName) {
    try {
      return Binder.bind(Documents.parse(text), ProjectDefinition.class);
    } catch (Refusal refusal) {
      throw DeclinedException.refused(fileName, text, refusal);
    }
  }

  String text() {
    return new YamlText().put("name", name).put("description", description).toString();
  }
}
