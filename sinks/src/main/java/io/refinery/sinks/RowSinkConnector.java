package io.refinery.sinks;

import io.refinery.contracts.Sinks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.sink.SinkConnector;

/** A connector whose tasks all get its own settings, and read committed records as bytes. */
public abstract class RowSinkConnector extends SinkConnector {
  static final String VERSION =
      Objects.requireNonNullElse(
          RowSinkConnector.class.getPackage().getImplementationVersion(), "0");

  private Map<String, String> settings = Map.of();

  @Override
  public final void start(Map<String, String> given) {
    settings = Map.copyOf(given);
  }

  @Override
  public final Config validate(Map<String, String> given) {
    List<ConfigValue> values = new ArrayList<>(super.validate(given).configValues());
    Sinks.REQUIRED.forEach(
        (name, value) -> {
          if (!value.equals(given.get(name))) {
            List<String> faults = new ArrayList<>(List.of(name + " must be " + value));
            values.add(new ConfigValue(name, null, List.of(), faults));
          }
        });
    return new Config(values);
  }

  @Override
  public final List<Map<String, String>> taskConfigs(int tasks) {
    return Collections.nCopies(tasks, settings);
  }

  @Override
  public final void stop() {}

  @Override
  public final String version() {
    return VERSION;
  }
}
