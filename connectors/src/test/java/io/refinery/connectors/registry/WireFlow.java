package io.refinery.connectors.registry;

import static io.refinery.connectors.avro.Samples.json;
import static io.refinery.connectors.avro.Samples.record;
import static io.refinery.connectors.avro.Samples.show;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.protobuf.UnknownFields;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.plan.StreamListener;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.schemas.SchemaType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A flow published to the target {@code out}, and run without Kafka. */
final class WireFlow implements StreamListener {
  final List<String> notes;

  private final SchemaRegistry registry;
  private final Plan plan;
  private final WireWriter writer;
  private final List<Row> refined = new ArrayList<>();

  /** Publishes the steps, given as a YAML list, with the target's options and a sample. */
  WireFlow(
      SchemaRegistry registry, SchemaType type, String steps, String options, Reading... sample) {
    this.registry = registry;
    Flow flow =
        Flow.parse(
            "{name: f, source: {topic: in}, steps: %s, targets: [{topic: out, %s}]}"
                .formatted(steps, options));
    SchemaRegistry.Latest source = registry.latest("in-value");
    List<WireSchema> sources = source == null ? List.of() : List.of(source.schema());
    Environment environment = Environment.stream(Datasets.of(Map.of()));
    Plan checked =
        Plan.compile(
            flow,
            source == null ? RowSchema.UNKNOWN : SourceSchemas.rowSchema(sources, List.of()),
            environment);
    List<Row> rows =
        new OutputSampler(checked, Arrays.stream(sample).map(WireFlow::row).toList()).rows(0);
    Target target = flow.targets().get(0);
    SchemaProposal proposal =
        new SchemaProposal(registry, target, type, checked.rowSchema(), rows, sources);
    RegisteredSchema frozen = proposal.accept();
    notes = proposal.notes().stream().map(Problem::message).toList();
    plan = Plan.compile(flow, RowSchema.UNKNOWN, environment);
    writer =
        new WireWriter(
            registry,
            target,
            type,
            plan.rowSchema(),
            type == SchemaType.AVRO ? frozen : null,
            UnknownFields.keptBy(plan, 0));
  }

  Encoded encode(Reading record) {
    refined.clear();
    plan.run(row(record), this);
    return writer.write(refined.get(0));
  }

  /** What a reader of the target sees, or the column and reason of the reject. */
  String write(Reading record) {
    Encoded encoded = encode(record);
    return encoded instanceof Encoded.Unfit unfit
        ? unfit.reject().column() + ": " + unfit.reject().reason()
        : show(new WireReader(registry).read(((Encoded.Framed) encoded).bytes().array()));
  }

  byte[] bytes(Reading record) {
    Encoded encoded = encode(record);
    assertThat(encoded).isInstanceOf(Encoded.Framed.class);
    return ((Encoded.Framed) encoded).bytes().array();
  }

  /** The type that a reader of the target sees. */
  String typeOf(Reading record) {
    return row(new WireReader(registry).read(bytes(record))).typeName();
  }

  String write(String record) {
    return write(json(record));
  }

  private static Row row(Reading record) {
    return new Row((Fields) record, new Origin.Numbered(1));
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    refined.add(row);
  }

  @Override
  public void filtered(Row row) {
    throw new AssertionError(row + " was filtered");
  }

  @Override
  public void rejected(Row row, Reject reject) {
    throw new AssertionError(reject);
  }

  @Override
  public void failed(Row row, Reject reject) {
    throw new AssertionError(reject);
  }

  @Override
  public void keyed(Row row, Stage stage, int input, byte[] key) {
    throw new AssertionError(stage);
  }
}
