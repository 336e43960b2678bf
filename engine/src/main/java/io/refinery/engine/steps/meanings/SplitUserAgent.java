package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.meanings.UserAgent;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.steps.meanings.PartColumns.Part;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ua_parser.Client;

@Step(
    op = "split_user_agent",
    plain = "Takes the browser, system and device from user agents.",
    words = "browser, device",
    category = Category.MEANINGS,
    help =
        "Adds the browser, operating system and device that a user agent names as columns. What it does not tell is null.",
    suggestedFor = "user_agent",
    examples =
        @Example(
            step = "{op: split_user_agent, column: ua}",
            input =
                "{\"ua\":\"Mozilla/5.0 (Windows NT 10.0; rv:128.0) Gecko/20100101 Firefox/128.0\"}",
            output =
                "{\"ua\":\"Mozilla/5.0 (Windows NT 10.0; rv:128.0) Gecko/20100101 Firefox/128.0\",\"ua_browser\":\"Firefox\",\"ua_browser_version\":\"128.0\",\"ua_os\":\"Windows\",\"ua_os_version\":\"10\",\"ua_device\":null}"))
record SplitUserAgent(@Inline PartColumns columns) implements Operation {
  private static final List<Part> PARTS =
      Stream.of("browser", "browser_version", "os", "os_version", "device")
          .map(Part::text)
          .toList();

  @Override
  public RowAction compile(Scope scope) {
    return columns.split(scope, PARTS, SplitUserAgent::parts);
  }

  private static Object parts(String text) {
    Client client = UserAgent.parse(text);
    if (client == null) {
      return Collections.nCopies(PARTS.size(), null);
    }
    return Arrays.asList(
        known(client.userAgent.family),
        version(client.userAgent.major, client.userAgent.minor),
        known(client.os.family),
        version(client.os.major, client.os.minor),
        known(client.device.family));
  }

  private static @Nullable String known(String family) {
    return family.equals("Other") ? null : family;
  }

  private static @Nullable String version(@Nullable String major, @Nullable String minor) {
    return major == null || minor == null ? major : major + "." + minor;
  }
}
