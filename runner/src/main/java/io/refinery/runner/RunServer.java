package io.refinery.runner;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.RowSchema;
import java.util.Map;

/** What a server is to the run of one of its jobs. */
public interface RunServer extends Datasets {
  /** The dataset or the topic that is one of the flow's sources. */
  RowSource read(Source source);

  RowSink write(Target dataset, RowSchema rowSchema);

  /** Returns when the targets may be made visible. The rejects file is whole by then. */
  void awaitLeave(Counts counts, Map<String, Counts> bySource);
}
