package io.refinery.runner.script;

import io.refinery.contracts.job.Memory;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ValueCodec;
import io.refinery.runner.JavaProcess;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This end of a {@link SandboxMain}: a JVM whose heap is a script's limit. One thread uses it. */
final class Sandbox {
  private static final int PROGRAMS_KEPT = 32;

  private final Memory memory;
  private final Process process;
  private final SandboxChannel pipe;
  private final Set<Long> programs = new HashSet<>();
  private @Nullable Shape columns;
  private boolean usable = true;

  /** Returns once the process is ready. It inherits no environment, and so no secret. */
  Sandbox(Memory memory) throws IOException {
    this.memory = memory;
    ProcessBuilder builder =
        new ProcessBuilder(
            JavaProcess.launcher(),
            "-Xmx" + memory,
            "-Xms32m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:MaxMetaspaceSize=128m",
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-Duser.timezone=UTC",
            "-Duser.language=en",
            "-Duser.country=US",
            "-cp",
            JavaProcess.classPath(),
            SandboxMain.class.getName());
    builder.environment().keySet().retainAll(List.of("LANG", "LC_ALL", "LC_CTYPE", "SystemRoot"));
    process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    pipe = new SandboxChannel(process.getInputStream(), process.getOutputStream());
    try {
      pipe.receive();
    } catch (IOException e) {
      throw new IOException("it ended as it started, with the status " + end(), e);
    }
  }

  boolean isUsable() {
    return usable && process.isAlive();
  }

  /** Throws if the process ended for a reason other than the script's limits. */
  Reply run(Program program, Row row) throws IOException {
    try {
      pipe.send(request(program, row));
      return Reply.read(pipe.receive());
    } catch (IOException e) {
      int status = end();
      long nanos = program.time().toNanos();
      return switch (status) {
        case Watchdog.OUT_OF_MEMORY ->
            Reply.failed(nanos, "the script needed more memory than its limit of " + memory);
        case Watchdog.OUT_OF_TIME -> Reply.failed(nanos, Reply.tooSlow(program.time()));
        default -> throw new IOException("it ended with the status " + status, e);
      };
    }
  }

  /** Gives the exit status. A process that is on its way out already keeps its own. */
  int end() {
    usable = false;
    return process.destroyForcibly().onExit().join().exitValue();
  }

  private ByteSink request(Program program, Row row) {
    ByteSink out = new ByteSink(256);
    if (!programs.contains(program.id())) {
      if (programs.size() == PROGRAMS_KEPT) {
        programs.clear();
        out.put(SandboxChannel.FORGET_PROGRAMS);
      }
      programs.add(program.id());
      out.put(SandboxChannel.PROGRAM).putNumber(program.id()).putNumber(program.time().toMillis());
      ValueCodec.write(program.code(), out.put(program.onStream() ? 1 : 0));
      ValueCodec.write(program.constants(), out);
    }
    Shape shape = row.shape();
    if (shape != columns) {
      columns = shape;
      out.put(SandboxChannel.COLUMNS).putNumber(shape.size());
      shape.names().forEach(name -> ValueCodec.write(name, out));
    }
    out.put(SandboxChannel.ROW).putNumber(program.id());
    for (int position = 0; position < shape.size(); position++) {
      ValueCodec.write(row.get(position), out);
    }
    return out;
  }
}
