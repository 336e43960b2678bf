package io.refinery.service.lineage;

import static java.util.Objects.requireNonNull;

import io.refinery.service.lineage.Lineage.Link;
import io.refinery.service.lineage.Lineage.Thing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The things and links of all projects, of which each project is shown its part. */
final class LineageGraph {
  private static final String UNNAMED = "In another project";

  private final Map<String, Thing> things = new LinkedHashMap<>();
  private final Set<Link> links = new LinkedHashSet<>();

  /** Gives its id. The first to name a thing decides how it is shown. */
  String add(Thing thing) {
    things.putIfAbsent(thing.id(), thing);
    return thing.id();
  }

  boolean has(String id) {
    return things.containsKey(id);
  }

  void link(String from, String to, boolean lookup) {
    links.add(new Link(from, to, lookup));
  }

  /**
   * A project's own things, all that feeds them and all that they feed. A chain ends at a thing of
   * a project that the caller may not see, which has no name.
   */
  Lineage around(String project, Predicate<String> maySee) {
    Predicate<Thing> isHidden = thing -> thing.project() != null && !maySee.test(thing.project());
    Set<Link> found = follow(project, Link::from, Link::to, isHidden);
    found.addAll(follow(project, Link::to, Link::from, isHidden));
    Set<String> linked = new HashSet<>();
    found.forEach(link -> linked.addAll(List.of(link.from(), link.to())));
    // The ids so far hold paths and addresses, which are the server's own.
    Map<String, String> ids = new HashMap<>();
    List<Thing> shown = new ArrayList<>();
    for (Thing thing : things.values()) {
      if (project.equals(thing.project()) || linked.contains(thing.id())) {
        String id = thing.kind() + ":" + shown.size();
        ids.put(thing.id(), id);
        shown.add(
            isHidden.test(thing)
                ? new Thing(id, thing.kind(), UNNAMED, null, null, true)
                : new Thing(
                    id, thing.kind(), thing.name(), thing.connection(), thing.project(), false));
      }
    }
    return new Lineage(
        shown,
        links.stream()
            .filter(found::contains)
            .map(
                link ->
                    new Link(
                        requireNonNull(ids.get(link.from())),
                        requireNonNull(ids.get(link.to())),
                        link.lookup()))
            .toList());
  }

  private Set<Link> follow(
      String project,
      Function<Link, String> near,
      Function<Link, String> far,
      Predicate<Thing> ends) {
    Map<String, List<Link>> byNearEnd = links.stream().collect(Collectors.groupingBy(near));
    Deque<Thing> waiting = new ArrayDeque<>();
    things.values().stream().filter(thing -> project.equals(thing.project())).forEach(waiting::add);
    Set<Link> found = new HashSet<>();
    while (!waiting.isEmpty()) {
      for (Link link : byNearEnd.getOrDefault(waiting.remove().id(), List.of())) {
        Thing next = requireNonNull(things.get(far.apply(link)));
        if (found.add(link) && !ends.test(next)) {
          waiting.add(next);
        }
      }
    }
    return found;
  }
}
