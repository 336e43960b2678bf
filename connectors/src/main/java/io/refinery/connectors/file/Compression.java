package io.refinery.connectors.file;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import io.refinery.contracts.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** The ways in which the blocks of Avro files and the pages of Parquet files are packed. */
public enum Compression {
  NONE,
  DEFLATE,
  GZIP,
  BZIP2,
  BROTLI,
  SNAPPY,
  ZSTANDARD,
  LZ4,
  /** LZ4 in Hadoop's frames, or without them, as Arrow once wrote it under the same name. */
  LZ4_FRAMED;

  /** The bytes unpacked, or null if they come to more than {@code most}. */
  public byte @Nullable [] unpack(byte[] packed, int most) throws IOException {
    InputStream in = new ByteArrayInputStream(packed);
    return switch (this) {
      case NONE -> packed.length > most ? null : packed;
      case DEFLATE -> inflate(in, most);
      case GZIP -> readAll(new GzipCompressorInputStream(in, true), most);
      case BZIP2 -> readAll(new BZip2CompressorInputStream(in), most);
      case BROTLI -> readAll(new BrotliInputStream(in), most);
      case ZSTANDARD -> readAll(new ZstdInputStream(in), most);
      case LZ4_FRAMED ->
          isFramed(packed)
              ? readAll(new Lz4HadoopStreams().createInputStream(in), most)
              : LZ4.unpack(packed, most);
      case SNAPPY -> {
        int length = SnappyDecompressor.getUncompressedLength(packed, 0);
        yield length > most ? null : decompress(new SnappyDecompressor(), packed, length);
      }
      case LZ4 -> decompress(new Lz4Decompressor(), packed, most);
    };
  }

  /**
   * A frame starts with two lengths, of which the second must lie within the bytes. A bare block
   * has a token and literals there, which as a number are far too large.
   */
  private static boolean isFramed(byte[] packed) {
    ByteBuffer lengths = ByteBuffer.wrap(packed);
    int header = 2 * Integer.BYTES;
    return packed.length > header
        && Integer.compareUnsigned(lengths.getInt(), Limits.BLOCK_BYTES) <= 0
        && Integer.compareUnsigned(lengths.getInt(), packed.length - header) <= 0;
  }

  private static byte[] decompress(Decompressor codec, byte[] packed, int room) {
    byte[] bytes = new byte[room];
    int length = codec.decompress(packed, 0, packed.length, bytes, 0, room);
    return length == room ? bytes : Arrays.copyOf(bytes, length);
  }

  private static byte @Nullable [] inflate(InputStream in, int most) throws IOException {
    Inflater inflater = new Inflater(true);
    try {
      return readAll(new InflaterInputStream(in, inflater), most);
    } finally {
      inflater.end();
    }
  }

  private static byte @Nullable [] readAll(InputStream in, int most) throws IOException {
    try (in) {
      byte[] bytes = in.readNBytes(most);
      return in.read() < 0 ? bytes : null;
    }
  }
}
