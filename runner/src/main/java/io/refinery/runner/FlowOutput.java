package io.refinery.runner;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.Places;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Heading;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A file that a flow writes when it runs without a server. */
public record FlowOutput(Path path, WriteOptions options) {
  private static final Path STANDARD_OUTPUT = Path.of("-");
  private static final String EXTENSIONS =
      "end its name in .csv, .tsv, .json, .jsonl, .avro, .parquet or .xlsx";

  /** A file in place of the flow's targets. What is not a file gets JSON Lines by default. */
  static FlowOutput replacing(Path path) {
    Format format = FileFormats.byExtension(path);
    if (Files.isDirectory(path)) {
      throw new DataRefusal(path + ": this is a folder; name a file in it");
    } else if (format == null && !path.equals(STANDARD_OUTPUT) && !Places.isStream(path)) {
      throw new DataRefusal(path + ": the format of this output is not known; " + EXTENSIONS);
    }
    return new FlowOutput(path, WriteOptions.of(format == null ? Format.JSONL : format, true));
  }

  /** The file of one of the flow's targets. */
  public static FlowOutput of(Target target, Path flowFile) {
    if (target.file() == null) {
      throw new Refusal(
          target.node().span(),
          "run writes only files and tables",
          "give a file in place of the targets with --output, or publish the flow");
    }
    Path path = FlowInput.beside(flowFile, target.file(), target.node());
    Format format = target.format() == null ? FileFormats.byExtension(path) : target.format();
    if (format == null) {
      throw new Refusal(
          target.node().nearest("file").span(),
          "the format of this file is not known",
          EXTENSIONS + ", or give one of those as its format");
    }
    return new FlowOutput(path, WriteOptions.of(target, format));
  }

  /** Where rejects go by default: beside a file, and otherwise in the current folder. */
  static Path rejects(List<FlowOutput> outputs, String flowName) {
    Path path = outputs.isEmpty() ? STANDARD_OUTPUT : outputs.get(0).path;
    boolean file = !path.equals(STANDARD_OUTPUT) && !Places.isStream(path);
    return Path.of((file ? path.toString() : flowName) + ".rejects.jsonl");
  }

  RowSink open(Heading heading) {
    OutputFile file =
        path.equals(STANDARD_OUTPUT) ? OutputFile.standardOutput() : OutputFile.create(path);
    return FileFormats.write(file, options, heading);
  }
}
