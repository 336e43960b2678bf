package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.meanings.Url;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.steps.meanings.PartColumns.Part;
import io.refinery.engine.value.Failure;
import java.util.Arrays;
import java.util.List;

@Step(
    op = "split_url",
    plain = "Takes the host, path and other parts from links.",
    words = "link, domain, web address, website",
    category = Category.MEANINGS,
    help =
        "Adds a URL's scheme, host, port, path, query and fragment as columns. A user name and password are left out. A path alone, such as /a/b.png, has no scheme or host.",
    suggestedFor = "url",
    examples =
        @Example(
            step = "{op: split_url, column: link, prefix: \"\"}",
            input = "{\"link\":\"https://Example.org:8443/a/b?q=1\"}",
            output =
                "{\"link\":\"https://Example.org:8443/a/b?q=1\",\"scheme\":\"https\",\"host\":\"example.org\",\"port\":8443,\"path\":\"/a/b\",\"query\":\"q=1\",\"fragment\":null}"))
record SplitUrl(@Inline PartColumns columns) implements Operation {
  private static final List<Part> PARTS =
      List.of(
          Part.text("scheme"),
          Part.text("host"),
          new Part("port", Type.INTEGER),
          Part.text("path"),
          Part.text("query"),
          Part.text("fragment"));

  @Override
  public RowAction compile(Scope scope) {
    return columns.split(scope, PARTS, SplitUrl::parts);
  }

  private static Object parts(String text) {
    Url.Parts url = Url.splitReference(text);
    return url == null
        ? Failure.of(text, "is not a URL")
        : Arrays.asList(
            url.scheme(), url.host(), url.port(), url.path(), url.query(), url.fragment());
  }
}
