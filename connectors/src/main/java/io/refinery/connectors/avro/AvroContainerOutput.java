package io.refinery.connectors.avro;

import io.refinery.connectors.file.OutputFile;
import io.refinery.engine.value.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** Writes an Avro container file, packed with deflate, which every reader has to know. */
public final class AvroContainerOutput implements RecordOutput {
  private final DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>());

  public AvroContainerOutput(OutputFile file, Schema schema) {
    try {
      writer
          .setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL))
          .create(schema, file.asStream());
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public void append(ByteSink record) throws IOException {
    writer.appendEncoded(ByteBuffer.wrap(record.array(), 0, record.size()));
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }
}
