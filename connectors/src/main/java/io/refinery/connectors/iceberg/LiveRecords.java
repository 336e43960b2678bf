package io.refinery.connectors.iceberg;

import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteIndexUtil;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.CharSequenceMap;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.iceberg.util.StructLikeSet;

/** Reads data files without their deleted rows. One instance serves one pass through a table. */
final class LiveRecords implements DeleteLoader {
  private record Keys(String location, StructType type) {}

  private final FileRecords files;
  private final Schema wanted;
  private final Map<Integer, NestedField> everyField;
  // One delete file can apply to every data file before it.
  private final Map<Keys, List<StructLike>> keys = new HashMap<>();
  private final Map<String, CharSequenceMap<PositionDeleteIndex>> positions = new HashMap<>();

  /**
   * @param everyField by id, those that were dropped too, as an old delete may go by one
   */
  LiveRecords(FileRecords files, Schema wanted, Map<Integer, NestedField> everyField) {
    this.files = files;
    this.wanted = wanted;
    this.everyField = everyField;
  }

  /** Each record starts with the wanted fields, and may have more. */
  CloseableIterable<Record> of(FileScanTask task) {
    Filter filter = new Filter(task);
    Map<Integer, ?> constants =
        PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant);
    return filter.filter(files.read(task.file(), filter.requiredSchema(), constants));
  }

  @Override
  public StructLikeSet loadEqualityDeletes(Iterable<DeleteFile> deletes, Schema key) {
    StructLikeSet deleted = StructLikeSet.create(key.asStruct());
    for (DeleteFile file : deletes) {
      deleted.addAll(
          keys.computeIfAbsent(
              new Keys(file.location(), key.asStruct()), unread -> keysIn(file, key)));
    }
    return deleted;
  }

  @Override
  @SuppressWarnings("CollectionUndefinedEquality") // That map compares its keys as text.
  public PositionDeleteIndex loadPositionDeletes(Iterable<DeleteFile> deletes, CharSequence data) {
    List<PositionDeleteIndex> all = new ArrayList<>();
    for (DeleteFile file : deletes) {
      if (ContentFileUtil.isDV(file)) {
        all.add(vector(file));
      } else {
        // Each data file is read once, so its positions are not needed again.
        Optional.ofNullable(
                positions
                    .computeIfAbsent(file.location(), unread -> positionsIn(file))
                    .remove(data))
            .ifPresent(all::add);
      }
    }
    return PositionDeleteIndexUtil.merge(all);
  }

  private List<StructLike> keysIn(DeleteFile file, Schema key) {
    InternalRecordWrapper wrapper = new InternalRecordWrapper(key.asStruct());
    List<StructLike> found = new ArrayList<>();
    try (CloseableIterable<Record> records = files.read(file, key, Map.of())) {
      records.forEach(record -> found.add(wrapper.copyFor(record)));
    } catch (IOException e) {
      throw new DataFailure(file.location() + " could not be read", e);
    }
    return found;
  }

  private CharSequenceMap<PositionDeleteIndex> positionsIn(DeleteFile file) {
    return Deletes.toPositionIndexes(
        files.read(file, DeleteSchemaUtil.pathPosSchema(), Map.of()), file);
  }

  private PositionDeleteIndex vector(DeleteFile file) {
    byte[] bytes = new byte[Math.toIntExact(file.contentSizeInBytes())];
    try {
      IOUtil.readFully(files.io().newInputFile(file), file.contentOffset(), bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new DataFailure(file.location() + " could not be read", e);
    }
    return PositionDeleteIndex.deserialize(bytes, file);
  }

  private final class Filter extends DeleteFilter<Record> {
    private final InternalRecordWrapper wrapper =
        new InternalRecordWrapper(requiredSchema().asStruct());

    Filter(FileScanTask task) {
      super(
          task.file().location(),
          task.deletes(),
          everyField::get,
          wanted,
          new DeleteCounter(),
          true);
    }

    @Override
    protected StructLike asStructLike(Record record) {
      return wrapper.wrap(record);
    }

    @Override
    protected InputFile getInputFile(String location) {
      return files.io().newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
      return LiveRecords.this;
    }
  }
}
