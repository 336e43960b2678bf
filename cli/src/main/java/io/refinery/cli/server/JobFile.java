package io.refinery.cli.server;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.Finding;
import io.refinery.engine.value.Json;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job as a server takes it: with its flow inside, though its file may only name the flow's.
 *
 * @param text what is sent
 * @param pieces where each piece of the text came from, by where it starts
 */
record JobFile(
    String name, @Nullable String project, String text, NavigableMap<Integer, Piece> pieces) {
  private static final String INDENT = "    ";

  /** Text that was taken from this place in a file. */
  record Piece(FlowFile file, int start) {}

  /** Reads a job. A flow by itself stands for a job of its name, without a schedule. */
  static JobFile load(Path path) {
    FlowFile file = FlowFile.load(path);
    Node document = parse(file);
    Builder job = new Builder();
    String project = text(document, "project");
    String name = text(document, "name");
    if (!(document instanceof Node.Mapping keys) || name == null || !Names.isValid(name)) {
      throw refused(file, document.nearest("name"), "a job needs a name", Names.RULE);
    } else if ((keys.get("source") != null || keys.get("sources") != null)
        && keys.get("flow") == null
        && !(keys.get("profile") instanceof Node.Mapping)) {
      job.add(file, 0, "name: " + Json.write(name) + "\nflow:");
      job.addFlow(file);
    } else if (keys.get("flow") instanceof Node.Scalar named && named.value() != null) {
      if (file.text().charAt(keys.span().start()) == '{') {
        throw refused(
            file, named, "a job in JSON holds its flow", "write the flow here, or the job in YAML");
      }
      job.add(file, 0, file.text().substring(0, named.span().start()));
      job.addFlow(FlowFile.load(beside(file, named)));
      job.add(file, named.span().end(), file.text().substring(named.span().end()));
    } else {
      job.add(file, 0, file.text());
    }
    return new JobFile(name, project, job.text.toString(), job.pieces);
  }

  private static Path beside(FlowFile job, Node.Scalar named) {
    try {
      return job.path().resolveSibling(named.text());
    } catch (InvalidPathException e) {
      throw refused(job, named, "no file can have this name: " + e.getReason(), null);
    }
  }

  private static Node parse(FlowFile file) {
    try {
      return FlowParameters.fill(Documents.parse(file.text()));
    } catch (Refusal refusal) {
      throw CommandFailure.refused(
          Terminal.lines(refusal.render(file.path().toString(), file.text())));
    }
  }

  private static @Nullable String text(Node document, String key) {
    return document.nearest(key) instanceof Node.Scalar found && found.value() != null
        ? found.text()
        : null;
  }

  private static CommandFailure refused(
      FlowFile file, Node at, String message, @Nullable String fix) {
    return CommandFailure.refused(
        Terminal.lines(file.render(new Problem(at.span(), message, fix))));
  }

  /** Shows what a server found in the text at its place in the user's own files. */
  String render(List<Finding> findings) {
    return findings.stream().map(this::render).collect(Collectors.joining("\n"));
  }

  private String render(Finding finding) {
    Finding.Position at = finding.position();
    return at == null
        ? finding.message()
        : render(
            new Problem(
                new Span(at.start(), at.end()), finding.step(), finding.message(), finding.fix()));
  }

  /** The file that the flow came from, which its paths are relative to when it runs here. */
  FlowFile flowFile() {
    FlowFile own = pieces.firstEntry().getValue().file();
    return pieces.values().stream()
        .map(Piece::file)
        .filter(file -> !file.equals(own))
        .findFirst()
        .orElse(own);
  }

  String render(Problem problem) {
    Span at = problem.span();
    Map.Entry<Integer, Piece> piece = pieces.floorEntry(at.start());
    if (piece == null) {
      return problem.message();
    }
    int shift = piece.getValue().start() - piece.getKey();
    Span span = new Span(at.start() + shift, at.end() + shift);
    return piece
        .getValue()
        .file()
        .render(new Problem(span, problem.step(), problem.message(), problem.fix()));
  }

  private static final class Builder {
    private final StringBuilder text = new StringBuilder();
    private final NavigableMap<Integer, Piece> pieces = new TreeMap<>();

    void add(FlowFile file, int start, String piece) {
      pieces.put(text.length(), new Piece(file, start));
      text.append(piece);
    }

    /** Each line goes in as it was written, further to the right, without a document's marks. */
    void addFlow(FlowFile flow) {
      parse(flow);
      text.append('\n');
      int start = 0;
      for (String line : flow.text().split("(?<=\n)", -1)) {
        if (!line.matches("(?s)(---|\\.\\.\\.)\\s*(#.*)?|%.*|")) {
          text.append(INDENT);
          add(flow, start, line.endsWith("\n") ? line : line + "\n");
        }
        start += line.length();
      }
    }
  }
}
