package io.refinery.service.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.DataFailure;
import java.net.URLEncoder;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Quotes what Kafka's client or a token endpoint says, without the secrets that it may repeat. */
final class Redactor {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(password|passphrase|secret|token$|\\.key$|\\.user\\.info).*");

  /** A URL's password or query, a JWT, and the body of a token endpoint's answer. */
  private static final Pattern SECRET_SHAPE =
      Pattern.compile("(?s)(?<=//)[^/\\s]+(?=@)|(?<=\\?)\\S+=\\S+|eyJ[\\w.=-]+|(?<=Response: ).*");

  private static final int LONGEST = 400;

  private final List<String> secrets = new ArrayList<>();

  /** Learns the secrets among settings, or among a login module's options. */
  void learn(Map<String, ?> settings) {
    settings.forEach(
        (name, value) -> {
          String text = String.valueOf(value).strip();
          if (SECRET_NAME.matcher(name).matches() && !text.isEmpty()) {
            secrets.add(text);
            secrets.add(URLEncoder.encode(text, UTF_8));
          }
        });
    secrets.sort(Comparator.comparing(String::length).reversed());
  }

  /** The message of the deepest cause that has one. */
  String causeOf(Throwable thrown) {
    String text = thrown.getClass().getSimpleName();
    for (Throwable each = thrown; each != null; each = each.getCause()) {
      text = each.getMessage() == null ? text : each.getMessage();
      if (each instanceof FileSystemException file) {
        text = file.getFile() + ": " + DataFailure.explain(file);
      }
    }
    for (String secret : secrets) {
      text = text.replace(secret, "…");
    }
    text =
        SECRET_SHAPE
            .matcher(text)
            .replaceAll("…")
            .replaceAll("\\b([a-z]\\w*\\.){2,}\\w+Exception: ", "")
            .replaceFirst("(?s)\\R\\s+at .*", "")
            .replaceFirst("\\.?\\s*$", "");
    return text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text;
  }
}
