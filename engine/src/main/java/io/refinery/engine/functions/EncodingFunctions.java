package io.refinery.engine.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.UUID;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.net.URLCodec;

/** Text as it is written for the wire, and made-up ids. */
@Functions(Functions.Kind.TEXT)
final class EncodingFunctions {
  private EncodingFunctions() {}

  @Does(
      name = "base64_encode",
      help = "Bytes, or the UTF-8 of text, in Base64.",
      gives = Type.STRING,
      examples = "base64_encode('Åsa') → \"w4VzYQ==\"")
  static Term base64Encode(Term value) {
    return value.type() == Type.BYTES || value.type() == Type.ANY
        ? value.map(Type.STRING, EncodingFunctions::encoded)
        : value.asText().map(Type.STRING, EncodingFunctions::encoded);
  }

  @Does(
      name = "base64_decode",
      help =
          "The text that Base64 stands for, in the usual alphabet or that of URLs, with or without padding and line breaks. Bytes that are not UTF-8 are an error; convert reads those.",
      gives = Type.STRING,
      examples = {"base64_decode('w4VzYQ==') → \"Åsa\"", "base64_decode('Pz8_') → \"???\""})
  static Object base64Decode(String text) {
    try {
      String plain =
          text.strip().replace("\r", "").replace("\n", "").replace('-', '+').replace('_', '/');
      return utf8(Base64.getDecoder().decode(plain), text);
    } catch (IllegalArgumentException e) {
      return Failure.of(text, "is not Base64");
    }
  }

  @Does(
      help = "The text with each %XX as its character, and each + as a space.",
      gives = Type.STRING,
      examples = "url_decode('K%C3%B6ln+Hbf') → \"Köln Hbf\"")
  static Object urlDecode(String text) {
    try {
      return utf8(URLCodec.decodeUrl(text.getBytes(UTF_8)), text);
    } catch (DecoderException e) {
      return Failure.of(text, "has a % without two hexadecimal digits after it");
    }
  }

  @Does(
      help = "A new random UUID each time. A record that is replayed gets another.",
      gives = Type.STRING,
      examples = "length(uuid()) → 36")
  static Term uuid(Call call) {
    call.scope().mark(Footprint.Trait.VARIES);
    return Term.of(Type.STRING, row -> UUID.randomUUID().toString());
  }

  private static Object encoded(Object value) {
    byte[] bytes =
        value instanceof Bytes given ? given.array() : Values.text(value).getBytes(UTF_8);
    return bytes.length > Limits.TEXT_LENGTH / 4 * 3
        ? Characters.TOO_LONG
        : Base64.getEncoder().encodeToString(bytes);
  }

  private static Object utf8(byte[] bytes, String encoded) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return Failure.of(encoded, "stands for bytes that are not UTF-8 text");
    }
  }
}
