package io.refinery.peer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One run over a source topic. Its name is also its target topic and its consumer group. */
record Round(String name, String source, Path productsFile, Map<String, String> settings) {
  String rejects() {
    return name + ".rejects";
  }

  /** In lower case. */
  Set<String> products() throws IOException {
    return Files.readAllLines(productsFile).stream()
        .skip(1)
        .map(product -> product.toLowerCase(Locale.ROOT))
        .collect(Collectors.toCollection(HashSet::new));
  }
}
