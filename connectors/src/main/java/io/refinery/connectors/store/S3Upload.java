package io.refinery.connectors.store;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.utils.Md5Utils;

/** A file sent in parts, which nobody sees until it is completed. */
final class S3Upload implements OutputFile.Destination {
  static final int PART_BYTES = 8 << 20;
  private static final int MOST_PARTS = 10_000;

  private final S3Calls calls;
  private final String bucket;
  private final String key;
  private final String failing;
  private final List<CompletedPart> parts = new ArrayList<>();
  private @Nullable String id;

  S3Upload(S3Calls calls, String bucket, String key, String failing) {
    this.calls = calls;
    this.bucket = bucket;
    this.key = key;
    this.failing = failing;
  }

  @Override
  public void receive(Path draft) throws IOException {
    if (id != null) {
      return;
    }
    id =
        calls
            .call(failing, s3 -> s3.createMultipartUpload(to -> to.bucket(bucket).key(key)))
            .uploadId();
    try (RandomAccessFile file = new RandomAccessFile(draft.toFile(), "r")) {
      long partSize = Math.max(PART_BYTES, file.length() / MOST_PARTS + 1);
      do {
        byte[] part = new byte[(int) Math.min(partSize, file.length() - file.getFilePointer())];
        file.readFully(part);
        send(part);
      } while (file.getFilePointer() < file.length());
    }
  }

  /** A bucket with Object Lock takes no content without a checksum, and all servers know this. */
  static String md5(byte[] content) {
    return Md5Utils.md5AsBase64(content);
  }

  private void send(byte[] part) {
    int number = parts.size() + 1;
    String tag =
        calls
            .call(
                failing,
                s3 ->
                    s3.uploadPart(
                        to ->
                            to.bucket(bucket)
                                .key(key)
                                .uploadId(id)
                                .partNumber(number)
                                .contentMD5(md5(part)),
                        RequestBody.fromBytes(part)))
            .eTag();
    parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
  }

  @Override
  public void publish(Path draft) {
    calls.call(failing, s3 -> complete(s3, null));
  }

  /** False if the name is taken. */
  boolean publishIfAbsent() {
    return calls.unless(S3Store.TAKEN, failing, s3 -> complete(s3, "*")).isPresent();
  }

  private Object complete(S3Client s3, @Nullable String ifNoneMatch) {
    Object answer =
        s3.completeMultipartUpload(
            to ->
                to.bucket(bucket)
                    .key(key)
                    .uploadId(id)
                    .ifNoneMatch(ifNoneMatch)
                    .multipartUpload(whole -> whole.parts(parts)));
    id = null;
    return answer;
  }

  @Override
  public void abandon() {
    if (id == null) {
      return;
    }
    try {
      calls.call(
          failing, s3 -> s3.abortMultipartUpload(to -> to.bucket(bucket).key(key).uploadId(id)));
    } catch (DataFailure | DataRefusal e) {
      // The fault that led here is the one to report, and nobody sees the parts.
    }
    id = null;
  }
}
