package io.refinery.system.harness;

import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The servers of one {@code refinery up} or {@code demo}, which restarts any that is killed. */
public final class Up extends Servers {
  private final String[] arguments;
  private Installation refinery;
  private volatile Running running;

  /** Returns once it is ready. */
  public Up(Installation refinery, String... arguments) {
    this.arguments = arguments;
    start(refinery).awaitOutput("ready");
  }

  /** Starts it again on the same folder and ports, perhaps as another build, and does not wait. */
  public Running start(Installation build) {
    refinery = build;
    running = build.serve(arguments);
    return running;
  }

  public Installation refinery() {
    return refinery;
  }

  /** One of its servers, by the name of its pid file. */
  public ProcessHandle child(String name) throws IOException {
    return Built.child(refinery, name);
  }

  /** The command and all that it has started. */
  public List<ProcessHandle> processes() {
    ProcessHandle own = running.process().toHandle();
    return Stream.concat(Stream.of(own), own.descendants()).toList();
  }

  public void kill(String child) throws IOException {
    ProcessHandle process = child(child);
    process.destroyForcibly();
    process.onExit().join();
  }

  /** Does {@code kill -9} on the command and on each of its servers. */
  public void killAll() {
    List<ProcessHandle> all = processes();
    running = null;
    all.forEach(ProcessHandle::destroyForcibly);
    all.forEach(process -> process.onExit().join());
  }

  /** Does what Ctrl-C does. */
  @Override
  public void stop() {
    Running stopping = running;
    running = null;
    if (stopping != null) {
      stopping.close();
    }
  }

  @Override
  public Path folder() {
    return refinery.folder();
  }

  @Override
  public String bootstrap() {
    return refinery.bootstrap();
  }

  @Override
  public String registryUrl() {
    return "http://127.0.0.1:" + refinery.registryPort();
  }

  @Override
  public List<String> instanceUrls() {
    return List.of(refinery.url());
  }

  @Override
  protected void requireAlive() {
    Running now = running;
    if (now != null && !now.process().isAlive()) {
      throw new AssertionError("up has ended by itself:\n" + now.err());
    }
  }
}
