package io.refinery.system.limits;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Binary files that their formats' own writers would not make. */
final class OversizedFiles {
  private static final String OFFICE = "http://schemas.openxmlformats.org/";
  private static final String KINDS = OFFICE + "officeDocument/2006/relationships";
  private static final String MAIN = "xmlns='" + OFFICE + "spreadsheetml/2006/main'";

  private OversizedFiles() {}

  /** One record of one field, whose block holds these numbers and claims to have this size. */
  static byte[] avro(String fieldType, long size, long... numbers) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    BinaryEncoder avro = EncoderFactory.get().directBinaryEncoder(bytes, null);
    avro.writeFixed(new byte[] {'O', 'b', 'j', 1});
    avro.writeLong(1);
    avro.writeString("avro.schema");
    avro.writeString(
        "{'type':'record','name':'R','fields':[{'name':'a','type':%s}]}"
            .formatted(fieldType)
            .replace('\'', '"'));
    avro.writeLong(0);
    avro.writeFixed(new byte[16]);
    avro.writeLong(1);
    avro.writeLong(size);
    for (long number : numbers) {
      avro.writeLong(number);
    }
    avro.writeFixed(new byte[16]);
    return bytes.toByteArray();
  }

  /** A gzip file that holds the text so many times. */
  static byte[] gzip(String text, int times) throws IOException {
    ByteArrayOutputStream once = new ByteArrayOutputStream();
    try (OutputStream packing = new GZIPOutputStream(once)) {
      packing.write(text.getBytes(UTF_8));
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int i = 0; i < times; i++) {
      once.writeTo(all);
    }
    return all.toByteArray();
  }

  static byte[] zip(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (var file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }

  /** The ballast is that many bytes that do not compress. */
  static byte[] workbook(String rows, String texts, int ballast) throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    Map.of(
            "[Content_Types].xml",
            "<Types xmlns='%spackage/2006/content-types'>%s%s%s</Types>"
                .formatted(
                    OFFICE,
                    part("workbook", "sheet.main"),
                    part("sharedStrings", "sharedStrings"),
                    part("worksheets/sheet1", "worksheet")),
            "_rels/.rels",
            links(link("officeDocument", "xl/workbook.xml")),
            "xl/workbook.xml",
            "<workbook %s xmlns:r='%s'><sheets>%s</sheets></workbook>"
                .formatted(MAIN, KINDS, "<sheet name='S' sheetId='1' r:id='worksheet'/>"),
            "xl/_rels/workbook.xml.rels",
            links(
                link("worksheet", "worksheets/sheet1.xml")
                    + link("sharedStrings", "sharedStrings.xml")),
            "xl/worksheets/sheet1.xml",
            "<worksheet " + MAIN + "><sheetData>" + rows + "</sheetData></worksheet>",
            "xl/sharedStrings.xml",
            "<sst " + MAIN + ">" + texts + "</sst>")
        .forEach((name, xml) -> files.put(name, xml.getBytes(UTF_8)));
    byte[] picture = new byte[ballast];
    new Random(1).nextBytes(picture);
    files.put("xl/media/picture.png", picture);
    return zip(files);
  }

  private static String part(String name, String kind) {
    String type = "application/vnd.openxmlformats-officedocument.spreadsheetml." + kind + "+xml";
    return "<Override PartName='/xl/%s.xml' ContentType='%s'/>".formatted(name, type);
  }

  private static String link(String kind, String target) {
    return "<Relationship Id='%s' Type='%s/%s' Target='%s'/>".formatted(kind, KINDS, kind, target);
  }

  private static String links(String each) {
    return "<Relationships xmlns='%spackage/2006/relationships'>%s</Relationships>"
        .formatted(OFFICE, each);
  }
}
