package io.refinery.service.doctor;

import io.refinery.connectors.file.TemporaryFiles;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.report.Diagnosis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Whether this user can write in the workspace. A new volume is often root's alone. */
public final class WorkspaceCheck {
  private static final String CHECK = "workspace";

  private WorkspaceCheck() {}

  public static Diagnosis of(Path workspace) {
    Path existing = workspace.toAbsolutePath();
    // The service makes the folders that are missing.
    while (!Files.exists(existing)) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    try {
      // Only a try tells: a share's server has rules of its own.
      TemporaryFiles.discard(TemporaryFiles.createBeside(existing.resolve(CHECK)));
      return Diagnosis.ok(CHECK, workspace + " can be written");
    } catch (IOException e) {
      return Diagnosis.problem(
          CHECK,
          "the workspace %s cannot be written (%s), so uploads, jobs and file targets there will fail"
              .formatted(workspace, DataFailure.explain(e)),
          "let the user %s write in %s%s, or set REFINERY_WORKSPACE"
              .formatted(System.getProperty("user.name"), existing, owner(existing)));
    }
  }

  private static String owner(Path folder) {
    try {
      return ", which belongs to " + Files.getOwner(folder).getName();
    } catch (IOException unknown) {
      return "";
    }
  }
}
