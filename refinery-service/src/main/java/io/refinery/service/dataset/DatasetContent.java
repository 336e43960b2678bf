package io.refinery.service.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.CommitFeed;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.DeleteDataset;
import io.refinery.contracts.stored.ReservePart;
import io.refinery.contracts.stored.StoredColumn;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.engine.row.RowSchema;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.project.ProjectArchive;
import io.refinery.service.project.ProjectChange;
import io.refinery.service.project.ProjectContent;
import io.refinery.service.project.ProjectExport;
import jakarta.inject.Singleton;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Datasets, as a project holds them: each is a {@link DatasetFile} and its {@link RowLines}. */
@Singleton
public record DatasetContent(
    CatalogFollower follower, ControllerClient requests, Parts parts, DatasetDecisions decisions)
    implements ProjectContent {
  /** Escapes and spellings make a row's line longer than it was in its file. */
  private static final int LONGEST_LINE = 8 * Limits.RECORD_BYTES;

  /** A dataset that an import has read into a part file. */
  private record Arrived(
      String name, CommitPart.Builder terms, Path file, long rows, @Nullable StoredFeed feed) {}

  @Override
  public String kind() {
    return "dataset";
  }

  @Override
  public List<String> names(Catalog catalog, String project) {
    return catalog.all(EntryKind.DATASET).stream()
        .filter(dataset -> dataset.getProject().equals(project))
        .map(StoredDataset::getName)
        .toList();
  }

  private String rowsFile(String name) {
    return folder() + "/" + name + ".jsonl";
  }

  @Override
  public void export(Catalog catalog, String project, String name, ProjectExport export)
      throws IOException {
    StoredDataset dataset = DatasetMetadata.require(catalog, name);
    RowSchema rowSchema = DatasetMetadata.rowSchema(dataset.getColumns());
    List<Path> files = filesOf(dataset);
    boolean text = PartFile.startsWithText(files.get(0));
    export.text(
        file(name),
        DatasetFile.write(
            dataset.getColumns(),
            text,
            dataset.getOptions(),
            DatasetFeeds.followedBy(name, catalog)));
    RowLines lines = new RowLines(rowSchema, text);
    OutputStream out = new BufferedOutputStream(export.next(rowsFile(name)));
    for (Path file : files) {
      PartFile.read(file, rowSchema, row -> writeLine(lines.write(row), out));
    }
    out.flush();
  }

  private static void writeLine(String line, OutputStream out) {
    try {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Path> filesOf(StoredDataset dataset) throws IOException {
    List<Path> files = new ArrayList<>();
    for (DatasetPart part : dataset.getParts()) {
      files.add(parts.file(part));
    }
    return files;
  }

  @Override
  public ProjectChange arrival(String project, String name, ProjectArchive archive)
      throws IOException {
    DatasetFile definition = DatasetFile.parse(file(name), archive.text(file(name)));
    List<StoredColumn> columns = definition.stored();
    RowSchema rowSchema = DatasetMetadata.rowSchema(columns);
    Path draft = archive.draft();
    long rows;
    try (InputStream in = new BufferedInputStream(archive.open(rowsFile(name)));
        PartFile.Writer writer = new PartFile.Writer(draft)) {
      rows = copy(rowsFile(name), in, new RowLines(rowSchema, definition.text()), writer);
    }
    Catalog catalog = follower.fresh();
    StoredDataset before = catalog.find(EntryKind.DATASET, name);
    String follows = definition.follows();
    if (before != null
        && before.getProject().equals(project)
        && (follows != null
            ? follows.equals(DatasetFeeds.followedBy(name, catalog))
            : before.getColumns().equals(columns)
                && Arrays.equals(
                    digest(filesOf(before), rowSchema), digest(List.of(draft), rowSchema)))) {
      Verdict same =
          Verdict.of(name, Outcome.UNCHANGED, before.getVersion(), name + " is unchanged");
      return new ProjectChange(changes -> same, () -> same);
    }
    Arrived arrived =
        new Arrived(
            name,
            CommitPart.newBuilder()
                .setProject(project)
                .setColumns(columns)
                .setOptions(definition.options()),
            draft,
            rows,
            follows == null ? null : DatasetFeeds.imported(name, follows));
    return ProjectChange.forcible(
        force ->
            new ProjectChange(
                    changes -> rehearse(arrived, force, changes), () -> store(arrived, force))
                .from(file(name), ""));
  }

  private static long copy(String file, InputStream in, RowLines lines, PartFile.Writer writer)
      throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    long number = 1;
    long rows = 0;
    long size = 0;
    try {
      for (int next = 0; next >= 0; ) {
        next = in.read();
        if (++size > Limits.IMPORTED_DATASET_BYTES || line.size() > LONGEST_LINE) {
          throw new DataRefusal(
              "the line or the file is past the limit of an import; load the rows in parts");
        } else if (next >= 0 && next != '\n') {
          line.write(next);
          continue;
        }
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(line.toByteArray())).toString();
        if (!text.isBlank()) {
          lines.read(text, writer);
          rows++;
        }
        line.reset();
        number++;
      }
      return rows;
    } catch (CharacterCodingException e) {
      throw new DataRefusal(file + ":" + number + ": this is not UTF-8; save the file as that");
    } catch (DataRefusal refusal) {
      throw new DataRefusal(file + ":" + number + ": " + refusal.getMessage());
    }
  }

  private static byte[] digest(List<Path> files, RowSchema rowSchema) throws IOException {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (Path file : files) {
        PartFile.read(file, rowSchema, row -> digest.update(row.bytes()));
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private Verdict rehearse(Arrived dataset, boolean force, CatalogChanges changes) {
    DatasetPart part = new DatasetPart(UUID.randomUUID().toString(), 1, 0L, 0L, dataset.rows);
    decisions.reserve(dataset.name, new ReservePart(part.getId(), 1), changes);
    return decisions.commit(
        dataset.name, dataset.terms.setPart(part).setForced(force).build(), changes);
  }

  private Verdict store(Arrived dataset, boolean force) {
    try {
      Path draft = Files.move(dataset.file, parts.draft(), StandardCopyOption.REPLACE_EXISTING);
      DatasetPart part = new PartStore(requests, parts).put(dataset.name, draft, dataset.rows);
      CommitPart commit = dataset.terms.setPart(part).setForced(force).build();
      return DeclinedException.unlessMet(
          requests.command(
              dataset.name,
              dataset.feed == null ? commit : new CommitFeed(commit, dataset.feed, null)));
    } catch (IOException e) {
      throw new DataFailure("the dataset " + dataset.name + " could not be stored", e);
    }
  }

  @Override
  public ProjectChange removal(String project, String name) {
    return new ProjectChange(
        changes -> decisions.delete(name, false, changes),
        () -> DeclinedException.unlessMet(requests.command(name, new DeleteDataset(false))));
  }
}
