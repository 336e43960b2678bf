package io.refinery.service.job;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.RunProgress;
import io.refinery.service.dataset.DatasetCopy;
import java.util.List;
import java.util.Map;

/** What the process of a run tells its server, each as one line of JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(RunEvent.Noted.class),
  @JsonSubTypes.Type(RunEvent.Advanced.class),
  @JsonSubTypes.Type(RunEvent.Prepared.class),
  @JsonSubTypes.Type(RunEvent.Committed.class),
  @JsonSubTypes.Type(RunEvent.Failed.class)
})
sealed interface RunEvent {
  record Noted(String text) implements RunEvent {}

  record Advanced(RunProgress progress) implements RunEvent {}

  /** Everything is written but nothing is visible, and the process waits for leave to commit. */
  record Prepared(
      Counts counts,
      Map<String, Counts> sources,
      List<Long> written,
      Map<String, DatasetCopy> datasets,
      long profiledRows)
      implements RunEvent {}

  record Committed(List<String> outputs) implements RunEvent {}

  record Failed(String message) implements RunEvent {}
}
