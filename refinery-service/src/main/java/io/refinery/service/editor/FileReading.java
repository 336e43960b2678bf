package io.refinery.service.editor;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.delimited.Encodings;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.value.Json;
import io.refinery.runner.FlowInput;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "How a draft's file is read, and in which other ways it could be.")
public record FileReading(
    @Schema(description = "Null if the file is not text, or was refused.", nullable = true)
        @Nullable String encoding,
    @Schema(description = "Empty where the encoding is certain or makes no difference.")
        List<FileSpelling> spellings,
    @Schema(description = "The two readings between which the file leaves a doubt, or none.")
        List<FileChoice> choices) {

  @Schema(description = "Some cells of a file, as an encoding spells them.")
  public record FileSpelling(String encoding, String text) {}

  @Schema(description = "One way to read a file.")
  public record FileChoice(
      String reading,
      @Schema(description = "The source's options that choose it, as JSON.") String options) {}

  static FileReading of(Editor.EditorContext context, String project, Flow flow) {
    Connections connections = context.connections().of(context.follower().fresh(), project);
    FlowInput input =
        flow.source(0).file() == null
            ? null
            : FlowInput.of(flow.source(0), Path.of(""), null, Map.of(), connections);
    if (input == null) {
      return new FileReading(null, List.of(), List.of());
    }
    try (RowSource rows = input.open(note -> {})) {
      Charset used = rows.encoding();
      return used == null
          ? new FileReading(null, List.of(), List.of())
          : new FileReading(used.name(), spellings(input), List.of());
    } catch (DataRefusal refusal) {
      // Any other refusal is for the preview to show.
      return new FileReading(
          null,
          refusal.choices().isEmpty() ? List.of() : spellings(input),
          refusal.choices().stream()
              .map(choice -> new FileChoice(choice.reading(), Json.write(choice.options())))
              .toList());
    }
  }

  private static List<FileSpelling> spellings(FlowInput input) {
    try (InputFile file = input.place().read()) {
      return Encodings.spellings(file).entrySet().stream()
          .map(each -> new FileSpelling(each.getKey(), each.getValue()))
          .toList();
    }
  }
}
