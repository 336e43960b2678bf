package io.refinery.service.flow;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import java.util.ArrayList;
import java.util.List;

/** What only a run on files can do. */
final class GraphRules {
  private GraphRules() {}

  static List<Problem> problemsOf(Flow flow) {
    List<Problem> problems = new ArrayList<>();
    refuse(flow.node(), problems, "sources");
    refuse(flow.source().node(), problems, "topics", "topic_pattern");
    flow.steps().forEach(step -> refuse(step, problems, "input"));
    flow.targets().forEach(target -> refuse(target.node(), problems, "input", "topics"));
    return problems;
  }

  private static void refuse(Node.Mapping node, List<Problem> problems, String... keys) {
    for (String key : keys) {
      if (node.get(key) != null) {
        problems.add(
            new Problem(
                node.nearest(key).span(),
                "a published flow cannot have \"" + key + "\"",
                "publish a flow for each line of steps"));
      }
    }
  }
}
