package io.refinery.runner.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.runner.ProfileRun;
import io.refinery.runner.RunMeter;
import io.refinery.testing.DatabaseServer.Product;
import java.util.Map;

class ProfilingIT extends WithDatabase {
  @OnBoth
  void profilesTheRowsOfATableThatPassTheFilters(Product product) {
    open(
        product,
        "CREATE TABLE prices (id int, price decimal(9, 2))",
        "INSERT INTO prices VALUES (1, 1.50), (2, NULL), (3, 4.50), (4, 99)");
    Job job =
        Job.parse("name: j\nsource: {connection: db, table: prices}\nprofile: {filters: id < 4}");
    Connections connections = Connections.in(Map.of("REFINERY_CONNECTION_DB", db.url()));

    ProfileResult result =
        new ProfileRun(
                job.flow(), job.profile(), folder.resolve("job.yaml"), null, Map.of(), connections)
            .execute(notes::add, note -> {}, new RunMeter())
            .result();

    assertThat(result.profile().column("price"))
        .extracting("type", "values", "nulls", "mean")
        .containsExactly("decimal", 2L, 1L, 3.0);
  }
}
