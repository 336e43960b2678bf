package io.refinery.service.dataset;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.cluster.Clusters;
import io.refinery.engine.cluster.Method;
import io.refinery.engine.cluster.Proposal;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.step.StepText;
import io.refinery.service.catalog.DeclinedException;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Proposes how a column's values could be standardized, by themselves or by a server's dataset. */
@Singleton
public record Standardizer(Datasets datasets) {
  @Schema(name = "StandardizeQuestion", description = "A column's values, and how to compare them.")
  public record Question(
      @Schema(description = "The column, for the step.") @Nullable String column,
      @Schema(description = "Each value, with how often it occurs.")
          @Nullable Map<String, Long> values,
      @Schema(
              description =
                  "fingerprint (the default), ngram, edit_distance, double_metaphone, cologne or beider_morse.")
          @Nullable String method,
      @Schema(description = "A dataset whose nearest values are proposed, in place of a method.")
          @Nullable String dataset,
      @Schema(description = "The dataset's column. The default is the one of the same name.")
          @Nullable String key,
      @Schema(description = "How many letters may differ: 1 to 3. The default is 2.")
          @Nullable Integer edits,
      @Schema(
              description =
                  "The proposals to put in the step, from 1. The default is all without a tie.")
          @Nullable List<Integer> accept) {}

  @Schema(name = "StandardizeAnswer", description = "Proposals, those that change most rows first.")
  public record Answer(
      List<Proposal> proposals, @Schema(description = "The step, as YAML.") String step) {}

  public Answer answer(@Nullable Question question) {
    if (question == null
        || question.column == null
        || question.values == null
        || question.values.values().stream().anyMatch(Objects::isNull)) {
      throw DeclinedException.refused(
          "standardize", "give a column, and its values with their counts");
    }
    try {
      List<Proposal> proposals = propose(question, question.column, question.values);
      return new Answer(
          proposals,
          StepText.of(
              Proposal.step(question.column, Proposal.accepted(proposals, question.accept))));
    } catch (IllegalArgumentException | Refusal unfit) {
      throw DeclinedException.refused("standardize", String.valueOf(unfit.getMessage()));
    }
  }

  private List<Proposal> propose(Question question, String column, Map<String, Long> values) {
    int edits = Objects.requireNonNullElse(question.edits, Clusters.USUAL_EDITS);
    if (question.dataset == null) {
      return Clusters.among(
          values,
          question.method == null
              ? Method.FINGERPRINT
              : Binder.bind(Node.Scalar.of(question.method), Method.class),
          edits);
    }
    Dataset dataset = datasets.find(question.dataset);
    if (dataset == null) {
      throw DeclinedException.unknown("dataset", question.dataset, List.of());
    }
    return Clusters.towards(
        values, dataset, Objects.requireNonNullElse(question.key, column), edits);
  }
}
