package io.refinery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.cli.demo.DemoCommand;
import io.refinery.cli.file.CheckCommand;
import io.refinery.cli.file.LearnCommand;
import io.refinery.cli.file.ReferenceCommand;
import io.refinery.cli.file.RunCommand;
import io.refinery.cli.file.SchemaCommand;
import io.refinery.cli.file.StandardizeCommand;
import io.refinery.cli.file.SuggestCommand;
import io.refinery.cli.file.TestCommand;
import io.refinery.cli.server.AllowCommand;
import io.refinery.cli.server.ApplyCommand;
import io.refinery.cli.server.AuditCommand;
import io.refinery.cli.server.BlockCommand;
import io.refinery.cli.server.ConnectionCommand;
import io.refinery.cli.server.DatasetCommand;
import io.refinery.cli.server.DeleteCommand;
import io.refinery.cli.server.DiffCommand;
import io.refinery.cli.server.DiscardCommand;
import io.refinery.cli.server.DriftCommand;
import io.refinery.cli.server.HistoryCommand;
import io.refinery.cli.server.JobCommand;
import io.refinery.cli.server.MendCommand;
import io.refinery.cli.server.PauseCommand;
import io.refinery.cli.server.ProfileCommand;
import io.refinery.cli.server.ProjectCommand;
import io.refinery.cli.server.PublishCommand;
import io.refinery.cli.server.RejectsCommand;
import io.refinery.cli.server.RenameCommand;
import io.refinery.cli.server.ReplayCommand;
import io.refinery.cli.server.ResumeCommand;
import io.refinery.cli.server.RollbackCommand;
import io.refinery.cli.server.StatusCommand;
import io.refinery.cli.server.TraceCommand;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ExitStatus;
import io.refinery.cli.up.DoctorCommand;
import io.refinery.cli.up.UpCommand;
import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.runner.Plugins;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code refinery} command. */
@Command(
    name = "refinery",
    description = "Prepares data in files, and continuously on Kafka.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Refinery.Version.class)
public final class Refinery {
  private static final List<Class<?>> COMMANDS =
      List.of(
          // In the order that help lists them.
          DemoCommand.class,
          UpCommand.class,
          DoctorCommand.class,
          CheckCommand.class,
          RunCommand.class,
          ProfileCommand.class,
          DriftCommand.class,
          TestCommand.class,
          SuggestCommand.class,
          StandardizeCommand.class,
          LearnCommand.class,
          PublishCommand.class,
          DiffCommand.class,
          ApplyCommand.class,
          StatusCommand.class,
          HistoryCommand.class,
          RollbackCommand.class,
          PauseCommand.class,
          ResumeCommand.class,
          RenameCommand.class,
          DeleteCommand.class,
          RejectsCommand.class,
          AllowCommand.class,
          MendCommand.class,
          ReplayCommand.class,
          DiscardCommand.class,
          TraceCommand.class,
          DatasetCommand.class,
          JobCommand.class,
          ConnectionCommand.class,
          BlockCommand.class,
          ProjectCommand.class,
          AuditCommand.class,
          SchemaCommand.class,
          ReferenceCommand.class,
          CompletionCommand.class,
          CommandLine.HelpCommand.class);

  private static final List<String> ABOUT_ALL = List.of("help", "completion");

  private Refinery() {}

  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
    PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    try {
      Plugins.load();
    } catch (DataRefusal refusal) {
      err.println(refusal.getMessage());
      System.exit(ExitStatus.REFUSED);
    }
    System.exit(execute(out, err, arguments));
  }

  /** Runs one command and gives its {@link ExitStatus}. */
  public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine line = new CommandLine(new Refinery());
    commandsFor(arguments).forEach(line::addSubcommand);
    line.setOut(out).setErr(err).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    line.setExecutionExceptionHandler(
        (thrown, command, parsed) -> {
          if (thrown instanceof DataRefusal || thrown instanceof DataFailure) {
            err.println(thrown.getMessage());
            return thrown instanceof DataRefusal ? ExitStatus.REFUSED : ExitStatus.FAILED;
          }
          if (!(thrown instanceof CommandFailure failure)) {
            throw thrown;
          }
          err.println(failure.getMessage());
          return failure.status();
        });
    int status = line.execute(arguments);
    out.flush();
    err.flush();
    return status;
  }

  /** Building every command's model would be most of a short run's time. */
  private static List<Class<?>> commandsFor(String[] arguments) {
    for (Class<?> command : COMMANDS) {
      String name = command.getAnnotation(Command.class).name();
      if (arguments.length > 0 && name.equals(arguments[0]) && !ABOUT_ALL.contains(name)) {
        return List.of(command);
      }
    }
    return COMMANDS;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Refinery " + Refinery.class.getPackage().getImplementationVersion()};
    }
  }
}
