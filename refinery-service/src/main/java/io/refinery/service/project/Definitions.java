package io.refinery.service.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.DeleteDefinition;
import io.refinery.contracts.stored.ReviseDefinition;
import io.refinery.contracts.stored.SaveDefinition;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the texts of connections, jobs and projects. A request that is not met is {@link
 * DeclinedException}.
 */
@Singleton
public final class Definitions {
  private final CatalogFollower follower;
  private final ControllerClient requests;
  private final DefinitionDecisions decisions;

  public Definitions(
      CatalogFollower follower, ControllerClient requests, DefinitionDecisions decisions) {
    this.follower = follower;
    this.requests = requests;
    this.decisions = decisions;
  }

  /** Stores a text, in place of any earlier one. */
  public Verdict save(String kind, String project, String name, String text) {
    return DeclinedException.unlessMet(requests.command(name, saving(kind, project, name, text)));
  }

  /** Like {@link #save}, but a name that is taken is refused. */
  public Verdict create(String kind, String project, String name, String text) {
    SaveDefinition save =
        SaveDefinition.newBuilder(saving(kind, project, name, text)).setReplace(false).build();
    return DeclinedException.unlessMet(requests.command(name, save));
  }

  /** Like {@link #save}, but refused unless the text that it replaces has this version. */
  public Verdict revise(String kind, String project, String name, String text, int base) {
    return DeclinedException.unlessMet(
        requests.command(name, new ReviseDefinition(saving(kind, project, name, text), base)));
  }

  SaveDefinition saving(String kind, String project, String name, String text) {
    DeclinedException.unlessValid(project);
    DeclinedException.unlessValid(name);
    if (text.getBytes(UTF_8).length > Limits.FLOW_BYTES) {
      throw DeclinedException.refused(
          name, "the text of a " + kind + " is limited to " + Limits.FLOW_BYTES / 1024 + " KiB");
    }
    return new SaveDefinition(kind, project, decisions.rulesOf(kind).admit(name, text), true);
  }

  public Verdict delete(String kind, String project, String name) {
    DeclinedException.unlessValid(project);
    DeclinedException.unlessValid(name);
    return DeclinedException.unlessMet(requests.command(name, new DeleteDefinition(kind, project)));
  }

  public List<StoredDefinition> list(String kind, String project) {
    Catalog catalog = follower.fresh();
    ProjectRules.require(catalog, project);
    return all(catalog, kind, project);
  }

  public StoredDefinition get(String kind, String project, String name) {
    return require(follower.fresh(), kind, project, name);
  }

  public static @Nullable StoredDefinition find(
      Catalog catalog, String kind, String project, String name) {
    return catalog.find(EntryKind.DEFINITION, id(kind, project, name));
  }

  public static StoredDefinition require(
      Catalog catalog, String kind, String project, String name) {
    ProjectRules.require(catalog, project);
    StoredDefinition found = find(catalog, kind, project, name);
    if (found == null) {
      throw DeclinedException.unknown(kind, name, names(catalog, kind, project));
    }
    return found;
  }

  public static List<StoredDefinition> all(Catalog catalog, String kind, String project) {
    return catalog.all(EntryKind.DEFINITION).stream()
        .filter(each -> each.getKind().equals(kind) && each.getProject().equals(project))
        .toList();
  }

  public static List<String> names(Catalog catalog, String kind, String project) {
    return all(catalog, kind, project).stream().map(StoredDefinition::getName).toList();
  }

  public static String id(String kind, String project, String name) {
    return kind + "/" + project + "/" + name;
  }
}
