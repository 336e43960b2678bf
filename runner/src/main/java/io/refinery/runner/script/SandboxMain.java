package io.refinery.runner.script;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The process in which scripts run, one row at a time. It ends when its standard input does. */
public final class SandboxMain {
  private final SandboxChannel pipe =
      new SandboxChannel(
          new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
  private final ScriptRuntime realm = new ScriptRuntime(new Watchdog());
  private final Map<Long, ScriptRuntime.Loaded> programs = new HashMap<>();
  private List<String> columns = List.of();

  private SandboxMain() {}

  public static void main(String[] arguments) throws IOException {
    System.setOut(System.err);
    try {
      new SandboxMain().serve();
    } catch (EOFException e) {
      System.exit(0);
    }
  }

  private void serve() throws IOException {
    pipe.send(new ByteSink(0));
    while (true) {
      for (ByteSource request = pipe.receive(); request.hasMore(); ) {
        obey(request);
      }
    }
  }

  private void obey(ByteSource in) throws IOException {
    switch (in.next()) {
      case SandboxChannel.FORGET_PROGRAMS -> programs.clear();
      case SandboxChannel.PROGRAM -> {
        long id = in.number();
        Watchdog.Limit time = new Watchdog.Limit(Duration.ofMillis(in.number()), in.next() == 1);
        programs.put(id, realm.load(ValueCodec.readText(in), ValueCodec.readObject(in), time));
      }
      case SandboxChannel.COLUMNS -> {
        columns = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
          columns.add(ValueCodec.readText(in));
        }
      }
      default -> {
        ScriptRuntime.Loaded program = requireNonNull(programs.get(in.number()));
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        columns.forEach(name -> row.put(name, ValueCodec.read(in)));
        answer(realm.run(program, row));
      }
    }
  }

  private void answer(Reply reply) throws IOException {
    ByteSink out = new ByteSink(256);
    reply.write(out);
    if (out.size() > Limits.RECORD_BYTES) {
      out.clear();
      String reason = "the script's result is larger than the limit of 16 MiB";
      Reply.failed(reply.nanos(), reason).write(out);
    }
    pipe.send(out);
  }
}
