package io.refinery.service.project;

import io.refinery.contracts.stored.StoredDefinition;
import java.io.IOException;
import java.util.List;

/** The flows in an archive: those that are to be published, the drafts' and the jobs'. */
record ImportedFlowTexts(ProjectArchive archive) {
  static final String FLOWS = "flows";
  static final String DRAFTS = "drafts";
  static final String JOBS = "jobs";

  /** Gives a new text for the flow, or the job, that is in a folder under a name. */
  interface Edit {
    String of(String folder, String name, String text);
  }

  static String file(String folder, String name) {
    return folder + "/" + name + ProjectArchive.YAML;
  }

  void edit(Edit edit) throws IOException {
    for (String folder : List.of(FLOWS, DRAFTS, JOBS)) {
      for (String name : archive.namesIn(folder)) {
        String stored = archive.peek(file(folder, name));
        StoredDefinition draft =
            folder.equals(DRAFTS)
                ? new StoredDefinition(DraftRules.KIND, "", name, 1, stored, 0L)
                : null;
        String before = draft == null ? stored : DraftRules.flowOf(draft);
        String after = edit.of(folder, name, before);
        if (!after.equals(before)) {
          archive.reword(
              file(folder, name), draft == null ? after : DraftRules.withFlow(draft, after));
        }
      }
    }
  }

  /** A key's path within a flow, also where a job holds the flow. */
  static String inFlow(String folder, String path) {
    return folder.equals(JOBS) && path.startsWith("flow.")
        ? path.substring("flow.".length())
        : path;
  }
}
