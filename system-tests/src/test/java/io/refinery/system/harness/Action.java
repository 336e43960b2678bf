package io.refinery.system.harness;

/** A part of a test, which may fail in any way. */
public interface Action {
  void run() throws Exception;
}
