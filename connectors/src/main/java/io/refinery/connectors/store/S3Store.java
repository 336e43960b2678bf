package io.refinery.connectors.store;

import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.Scratch;
import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** The objects under one prefix of a bucket. Each passes through a temporary file. */
final class S3Store implements FileStore {
  static final int TAKEN = 412;
  private static final int ABSENT = 404;

  private final Bucket bucket;
  private final S3Calls calls;

  S3Store(Bucket bucket) {
    this.bucket = bucket;
    calls = new S3Calls(bucket);
  }

  @Override
  public List<Entry> list(String prefix, int most) {
    String start = bucket.prefix() + FileNames.prefix(prefix);
    return calls.call(
        bucket + " could not be listed",
        s3 -> {
          List<Entry> entries = new ArrayList<>();
          for (ListObjectsV2Response page :
              s3.listObjectsV2Paginator(
                  in -> in.bucket(bucket.name()).prefix(start).delimiter("/"))) {
            page.commonPrefixes().forEach(each -> entries.add(entry(each.prefix(), 0, null)));
            // Some tools mark a folder with an empty object of its name.
            page.contents().stream()
                .filter(each -> !each.key().endsWith("/"))
                .forEach(each -> entries.add(entry(each.key(), each.size(), each.lastModified())));
            if (entries.size() >= most) {
              break;
            }
          }
          return entries.stream().sorted(Comparator.comparing(Entry::name)).limit(most).toList();
        });
  }

  private Entry entry(String key, long size, @Nullable Instant modified) {
    return new Entry(key.substring(bucket.prefix().length()), size, modified);
  }

  @Override
  public InputFile read(String name) {
    String failing = address(name) + " cannot be read";
    try (ResponseInputStream<GetObjectResponse> content =
        calls.call(failing, s3 -> s3.getObject(in -> in.bucket(bucket.name()).key(key(name))))) {
      FileChannel copy = Scratch.open();
      try {
        long size = content.transferTo(Channels.newOutputStream(copy));
        Long promised = content.response().contentLength();
        if (promised != null && size != promised) {
          throw new IOException("the download broke off");
        }
        return new InputFile(address(name), copy);
      } catch (IOException | RuntimeException e) {
        copy.close();
        throw e;
      }
    } catch (IOException e) {
      throw new DataFailure(failing, e);
    }
  }

  @Override
  public OutputFile write(String name) {
    return OutputFile.staged(address(name), upload(name));
  }

  @Override
  public boolean createIfAbsent(String name, Path content) {
    // Some servers ignore the condition. Asking first leaves them only a race to lose.
    if (stamp(name).isPresent()) {
      return false;
    }
    S3Upload upload = upload(name);
    try {
      if (Files.size(content) > S3Upload.PART_BYTES) {
        upload.receive(content);
        return upload.publishIfAbsent();
      }
      byte[] whole = Files.readAllBytes(content);
      return calls
          .unless(
              TAKEN,
              unwritten(name),
              s3 ->
                  s3.putObject(
                      to ->
                          to.bucket(bucket.name())
                              .key(key(name))
                              .ifNoneMatch("*")
                              .contentMD5(S3Upload.md5(whole)),
                      RequestBody.fromBytes(whole)))
          .isPresent();
    } catch (IOException e) {
      throw new DataFailure(unwritten(name), e);
    } finally {
      upload.abandon();
    }
  }

  private S3Upload upload(String name) {
    return new S3Upload(calls, bucket.name(), key(name), unwritten(name));
  }

  private String unwritten(String name) {
    return address(name) + " could not be written";
  }

  /** What tells this object from one under the same key elsewhere, if it exists. */
  private Optional<String> stamp(String name) {
    return calls
        .unless(
            ABSENT,
            address(name) + " could not be looked up",
            s3 -> s3.headObject(in -> in.bucket(bucket.name()).key(key(name))))
        .map(found -> found.eTag() + " " + found.lastModified());
  }

  @Override
  public void delete(String name) {
    calls.call(
        address(name) + " could not be removed",
        s3 -> s3.deleteObject(in -> in.bucket(bucket.name()).key(key(name))));
  }

  @Override
  public String address(String name) {
    return "s3://" + bucket.name() + "/" + key(name);
  }

  @Override
  public boolean isSameFile(String name, FileStore other, String otherName) {
    if (other instanceof ReadOnlyStore guarded) {
      return isSameFile(name, guarded.files(), otherName);
    }
    if (!(other instanceof S3Store store) || !address(name).equals(other.address(otherName))) {
      return false;
    }
    // One server can go by several names, and two can each have a bucket of this name.
    return bucket.server().equals(store.bucket.server())
        || stamp(name)
            .filter(stamp -> store.stamp(otherName).equals(Optional.of(stamp)))
            .isPresent();
  }

  private String key(String name) {
    return bucket.prefix() + FileNames.file(name);
  }
}
