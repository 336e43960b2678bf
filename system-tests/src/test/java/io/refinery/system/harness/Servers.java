package io.refinery.system.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.testing.Cluster;
import io.refinery.testing.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** A running Refinery with its Kafka, as a test asks it and waits for it. */
public abstract class Servers implements AutoCloseable {
  /** A wait that lasts longer is a stall. */
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

  private final List<Future<?>> background = new CopyOnWriteArrayList<>();

  /** Where the logs are. */
  public abstract Path folder();

  public abstract String bootstrap();

  public abstract String registryUrl();

  public abstract List<String> instanceUrls();

  /** Throws if a server has ended that the test did not end. */
  protected abstract void requireAlive();

  /** What each request to the API needs, as name and value. */
  protected String[] headers() {
    return new String[0];
  }

  /** Stops the servers. */
  protected abstract void stop();

  @Override
  public final void close() {
    background.forEach(work -> work.cancel(true));
    stop();
  }

  public Cluster kafka() {
    return new Cluster(bootstrap());
  }

  /** Runs work on a thread of its own, until the servers close. Its failure ends the next wait. */
  public Future<?> inBackground(String name, Action work) {
    FutureTask<?> task =
        new FutureTask<>(
            () -> {
              work.run();
              return null;
            });
    background.add(task);
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  public void await(String what, Callable<Boolean> condition) {
    await(what, condition, holds -> holds);
  }

  /** Looks until it sees what is wanted, and gives that. A stall tells what it saw last. */
  public <T> T await(String what, Callable<T> look, Predicate<T> wanted) {
    return Awaitility.await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(150))
        .atMost(PATIENCE)
        .until(
            () -> {
              requireAlive();
              for (Future<?> work : background) {
                if (work.isDone()) {
                  work.get();
                }
              }
              return look.call();
            },
            wanted);
  }

  public JsonNode get(String path) {
    return ask("GET", path, "");
  }

  public JsonNode post(String path) {
    return ask("POST", path, "");
  }

  /** Any instance has to answer a path under {@code /api}, so the choice is left to chance. */
  public JsonNode ask(String method, String path, Object body) {
    return ask(instanceUrls(), method, path, body);
  }

  /** Asks one of these instances, and again while it or Kafka is away. A refusal fails the test. */
  public JsonNode ask(List<String> among, String method, String path, Object body) {
    Http.Reply reply =
        await(
            method + " " + path,
            () -> {
              String url = among.get(ThreadLocalRandom.current().nextInt(among.size()));
              return Http.call(method, url + "/api/" + path, body, headers());
            },
            each -> each.status() != 0 && each.status() < 503);
    if (!reply.isGood()) {
      throw new AssertionError(method + " " + path + " gave " + reply);
    }
    return reply.body();
  }

  /** Gives the version, once it holds. */
  public int publish(String name, String flow) {
    return ask("PUT", "flows/" + name, flow).path("version").asInt();
  }

  public JsonNode status(String flow) {
    return get("flows/" + flow + "/status");
  }

  public Counts counts(String flow) {
    return Counts.of(status(flow));
  }

  public JsonNode awaitStatus(String flow, String what, Predicate<JsonNode> wanted) {
    return await(flow + " " + what, () -> status(flow), wanted);
  }

  /**
   * The counts, once the flow has read so many records, and it and its sinks have nothing to do.
   */
  public Counts awaitSettled(String flow, long records) {
    return Counts.of(
        awaitStatus(
            flow,
            "to settle " + records + " records",
            status ->
                Counts.of(status).in() >= records
                    && Counts.of(status).pending() == 0
                    && status.findValues("lag").stream().allMatch(lag -> lag.asLong(-1) == 0)));
  }

  /** The rows of a topic that its live profile has taken in. */
  public long profiledRows(String topic) {
    return sumOfRows(get("topics/" + topic + "/profile/hours"));
  }

  public static long sumOfRows(JsonNode hours) {
    return hours.findValues("rows").stream().mapToLong(JsonNode::asLong).sum();
  }

  /** What the JDK's {@code jcmd} says of a server. */
  public String jcmd(long pid, String... words) {
    String jcmd = Path.of(Running.java()).resolveSibling("jcmd").toString();
    return Running.start(folder(), List.of(jcmd, String.valueOf(pid), String.join(" ", words)))
        .result();
  }

  /** Prints a line with the time of day, by which it can be found in the servers' logs. */
  public static void report(String line) {
    System.out.printf("%tT %s%n", LocalTime.now(ZoneId.systemDefault()), line);
  }
}
