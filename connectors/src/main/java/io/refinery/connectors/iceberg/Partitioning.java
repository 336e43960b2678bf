package io.refinery.connectors.iceberg;

import io.refinery.contracts.flow.PartitionTerm;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.exceptions.ValidationException;

/** A target's {@code partition_by} as Iceberg's partition spec. */
final class Partitioning {
  private Partitioning() {}

  /** Throws the library's {@link ValidationException} if a transform does not suit its column. */
  static PartitionSpec specOf(List<String> partitionBy, Schema schema) {
    Shape names = RecordBinder.shapeOf(schema.asStruct());
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (String written : partitionBy) {
      PartitionTerm term = PartitionTerm.parse(written);
      int position = names.find(term.column());
      ValidationException.check(
          position != Shape.ABSENT, "there is no column %s", Values.quote(term.column()));
      String column = names.name(position);
      spec =
          switch (term.transform()) {
            case IDENTITY -> spec.identity(column);
            case YEAR -> spec.year(column, free(column + "_year", names));
            case MONTH -> spec.month(column, free(column + "_month", names));
            case DAY -> spec.day(column, free(column + "_day", names));
            case HOUR -> spec.hour(column, free(column + "_hour", names));
            case BUCKET -> spec.bucket(column, term.width(), free(column + "_bucket", names));
            case TRUNCATE -> spec.truncate(column, term.width(), free(column + "_trunc", names));
          };
    }
    return spec.build();
  }

  /** As a flow writes it. */
  static List<String> written(PartitionSpec spec) {
    List<String> terms = new ArrayList<>();
    for (PartitionField field : spec.fields()) {
      String column = spec.schema().findColumnName(field.sourceId());
      // Iceberg spells a transform as day or bucket[16].
      String transform = field.transform().toString();
      if (!transform.equals("void")) {
        String call =
            transform.endsWith("]")
                ? transform.replace("[", "(").replace("]", ", ")
                : transform + "(";
        terms.add(PartitionTerm.parse(call + column + ")").toString());
      }
    }
    return terms;
  }

  /**
   * A spec without fields, whose deletes hold in every partition. The table gains one if need be.
   */
  static PartitionSpec global(Transaction transaction) {
    Supplier<Optional<PartitionSpec>> found =
        () ->
            transaction.table().specs().values().stream()
                .filter(PartitionSpec::isUnpartitioned)
                .findFirst();
    if (found.get().isEmpty()) {
      UpdatePartitionSpec update = transaction.updateSpec().addNonDefaultSpec();
      transaction.table().spec().fields().forEach(field -> update.removeField(field.name()));
      update.commit();
    }
    return found.get().orElseThrow();
  }

  private static String free(String name, Shape columns) {
    return columns.find(name) == Shape.ABSENT ? name : free(name + "_", columns);
  }
}
