package io.refinery.service.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.operator.RecordOrigin;
import io.refinery.stream.operator.SourceReaders;
import io.refinery.stream.record.SourceRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version's run over some records, from no state, with nothing written anywhere. */
final class VersionRun implements BoundedRun.Listener {
  private final Flow flow;
  private final SourceReaders readers;
  private final List<Result> results = new ArrayList<>();
  private final Result totals = new Result();
  private final JsonRowWriter json = new JsonRowWriter();
  private final boolean byTarget;
  private long kept;

  /** By target, a row is listed for each that it goes to, however the branches lead there. */
  VersionRun(Comparison.Side version, List<SourceRecord> records, boolean byTarget) {
    this.byTarget = byTarget;
    flow = version.flow();
    readers = version.readers();
    Plan plan = version.plan();
    try (SpillingWorkspace spill =
        new SpillingWorkspace(SpillSpace.ofThisProcess(), new JsonRowReader())) {
      BoundedRun run = new BoundedRun(plan, new RowsOnHeap(spill), this);
      for (SourceRecord record : records) {
        Result result = new Result();
        results.add(result);
        SourceReaders.Bound source = readers.of(record);
        if (source == null) {
          // Only the other version reads it.
          continue;
        }
        SourceReader reader = source.reader();
        RecordOrigin origin = source.originOf(record);
        Reading reading =
            record.value() == null ? null : reader.value(record.value(), record.headers());
        if (reading instanceof Fields fields) {
          run.add(new Row(fields, origin));
        } else if (reading instanceof Reading.Unreadable unreadable) {
          result.reject = new Reject(Reject.SOURCE, null, unreadable.reason());
        } else {
          run.tombstone(origin);
        }
        Failure keyFault = origin.keyFault();
        if (keyFault != null) {
          result.rows.clear();
          result.reject =
              new Reject(Reject.SOURCE, null, "the key cannot be read: " + keyFault.reason());
        }
      }
      run.finish();
    }
    if (byTarget) {
      Stream.concat(results.stream(), Stream.of(totals))
          .forEach(result -> result.rows.sort(Comparator.comparing(Result.Written::targets)));
    }
  }

  /** Records are numbered from 1. */
  Result of(long record) {
    return results.get((int) record - 1);
  }

  /** The rows that windows made. */
  Result totals() {
    return totals;
  }

  /** The record as this version reads it, or else its bytes. */
  @Nullable String show(SourceRecord record) {
    byte[] value = record.value();
    if (value == null) {
      return null;
    }
    SourceReaders.Bound source = readers.of(record);
    return source != null
            && source.reader().value(value, record.headers()) instanceof Fields fields
            && !fields.isList()
        ? text(new Row(fields, new Origin.Numbered(record.row())))
        : Utf8.show(value);
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    keep(row, text(row), deliveries.stream().map(to -> target(to.target(), to.topic(), to.key())));
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions) {
    keep(row, null, deletions.stream().map(from -> target(from.target(), null, from.key())));
  }

  @Override
  public void filtered(Row row) {}

  @Override
  public void aggregated(Row row) {
    resultOf(row).aggregated = true;
  }

  @Override
  public void rejected(Row row, Reject reject) {
    Result result = resultOf(row);
    result.reject = result.reject == null ? reject : result.reject;
  }

  @Override
  public void failed(Row row, Reject reject) {
    rejected(
        row,
        new Reject(
            reject.step(),
            reject.column(),
            reject.reason() + "; on_error: fail stops the flow here"));
  }

  private void keep(Row row, @Nullable String text, Stream<String> targets) {
    if (byTarget) {
      targets.forEach(target -> keepOnce(row, text, Stream.of(target)));
    } else {
      keepOnce(row, text, targets);
    }
  }

  private void keepOnce(Row row, @Nullable String text, Stream<String> targets) {
    String where = Json.write(targets.sorted().toList());
    kept += where.length() + (text == null ? 0 : text.length());
    if (kept > Limits.DIFF_OUTPUT_LENGTH) {
      throw DeclinedException.refused(
          flow.name(),
          "these records make more output than diff can hold; try fewer with --records");
    }
    resultOf(row).rows.add(new Result.Written(text, where));
  }

  private Result resultOf(Row row) {
    return row.origin().isRecord() ? of(row.origin().row()) : totals;
  }

  private String target(int place, @Nullable String topic, @Nullable Object key) {
    String name = topic == null ? flow.targets().get(place).name() : topic;
    return key == null ? name : name + ", key " + Values.text(key);
  }

  private String text(Row row) {
    ByteSink out = new ByteSink(256);
    json.write(row, out);
    return new String(out.toArray(), UTF_8);
  }

  /** A parked row stays as it is, since bytes alone would lose its record's key and headers. */
  private record RowsOnHeap(Workspace spill, List<Row> rows) implements Workspace {
    RowsOnHeap(Workspace spill) {
      this(spill, new ArrayList<>());
    }

    @Override
    public Sorter sorter() {
      return spill.sorter();
    }

    @Override
    public Allowance allowance() {
      return spill.allowance();
    }

    @Override
    public byte[] park(Row row) {
      rows.add(row.copy());
      return ByteBuffer.allocate(Integer.BYTES).putInt(rows.size() - 1).array();
    }

    @Override
    public Row restore(byte[] parked) {
      return rows.get(ByteBuffer.wrap(parked).getInt()).copy();
    }
  }
}
