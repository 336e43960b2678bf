package io.refinery.system.faults;

import io.refinery.system.harness.Deployment;
import io.refinery.system.harness.FaultRun;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Server;
import io.refinery.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Payments and sales through three brokers and two instances. docs/internals/faults.md describes
 * it.
 */
@Tag("long")
class FaultsIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void faultsOfEveryKindLoseAndDoubleNothing() throws Exception {
    long records = Long.getLong("records", 5_000_000);
    int faults = Integer.getInteger("faults", 100);
    String kinds = System.getProperty("kinds", "all");
    TestDatabase database = TestDatabase.postgreSql();
    try (Deployment deployment = Deployment.forFaults(folder, Payments.connection(database));
        Admin admin = deployment.kafka().admin()) {
      Payments payments = new Payments(deployment, database, records);
      Sales sales = new Sales(deployment, Long.getLong("sales", records / 5));
      FaultRun run = new FaultRun(deployment, payments, sales);
      PaymentFaults.addTo(run, payments, admin);
      run.add("window-edit", () -> run.duringRebalance(sales::edit));
      run.add(
          "replay",
          () -> {
            payments.allowCodes();
            killDuringReplay(run, payments.rejects() + "/replay?step=known");
          });
      run.add(
          "window-replay",
          () -> {
            sales.awaitLateSale();
            killDuringReplay(run, Sales.REJECTS + "/replay");
          });
      deployment.start();
      deployment.profiles.start();
      deployment.worker.start();
      run.run(faults, kinds.equals("all") ? run.kinds() : List.of(kinds.split(",", -1)));
    }
  }

  /** Either instance may be the one that was asked. The survivor then replays what is left. */
  private static void killDuringReplay(FaultRun run, String path) throws Exception {
    List<Server> both = run.instances();
    String url = both.get(run.random.nextInt(2)).url + "/api/" + path;
    Future<?> first = run.deployment.inBackground("replay", () -> Http.call("POST", url, ""));
    // A replay takes about two commits, and the kill should meet any part of it.
    Thread.sleep(run.random.nextInt(1_000));
    run.timeFromNow();
    both.get(0).kill();
    both.get(0).start();
    run.deployment.ask(List.of(both.get(1).url), "POST", path, "");
    first.get();
    run.awaitNews();
  }
}
