package io.refinery.cli.file;

import io.refinery.engine.reference.FlowSchema;
import io.refinery.engine.value.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code refinery schema}. */
@Command(name = "schema", description = "Prints the JSON Schema of a flow, for your editor.")
public final class SchemaCommand implements Runnable {
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public void run() {
    command.commandLine().getOut().println(Json.write(FlowSchema.build()));
  }
}
