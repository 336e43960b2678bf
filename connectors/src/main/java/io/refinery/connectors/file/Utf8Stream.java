package io.refinery.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.ByteSink;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Text in another encoding, as UTF-8. The JDK's readers either replace what they cannot decode or
 * give up; here it becomes a byte that is not UTF-8 either, so only its own record is unreadable.
 */
final class Utf8Stream extends BlockStream {
  private static final int BLOCK = 16 * 1024;

  private final InputStream source;
  private final CharsetDecoder decoder;
  private final ByteBuffer raw = ByteBuffer.allocate(BLOCK).flip();
  private final CharBuffer text = CharBuffer.allocate(BLOCK * 2);
  private final ByteSink ready = new ByteSink(BLOCK);
  private int given;
  private boolean ended;

  Utf8Stream(InputStream source, Charset charset) {
    this.source = source;
    decoder = charset.newDecoder();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (given == ready.size()) {
      if (ended) {
        return -1;
      }
      decodeBlock();
    }
    int count = Math.min(length, ready.size() - given);
    System.arraycopy(ready.array(), given, into, offset, count);
    given += count;
    return count;
  }

  private void decodeBlock() throws IOException {
    ready.clear();
    given = 0;
    raw.compact();
    int count = source.read(raw.array(), raw.position(), raw.remaining());
    ended = count < 0;
    raw.position(raw.position() + Math.max(0, count)).flip();
    CoderResult result;
    do {
      result = decoder.decode(raw, text.clear(), ended);
      ready.put(text.flip().toString().getBytes(UTF_8));
      if (result.isError()) {
        byte bad = raw.get();
        ready.put((bad & 0xC0) == 0x80 ? bad : 0xFF);
        if (decoder.charset().name().startsWith("UTF-")) {
          // Only one code unit is at fault; a line break after it must survive.
          int unit = decoder.charset().name().startsWith("UTF-32") ? 4 : 2;
          raw.position(Math.min(raw.limit(), raw.position() + unit - 1));
        }
      }
    } while (!result.isUnderflow());
  }
}
