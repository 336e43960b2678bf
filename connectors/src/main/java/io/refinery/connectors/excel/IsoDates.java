package io.refinery.connectors.excel;

import io.refinery.engine.value.Failure;
import io.refinery.engine.value.TimeText;
import io.refinery.engine.value.Values;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLEventFactory;
import javax.xml.stream.XMLEventReader;
import javax.xml.stream.XMLEventWriter;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.events.Attribute;
import javax.xml.stream.events.StartElement;
import javax.xml.stream.events.XMLEvent;
import org.jspecify.annotations.Nullable;

/**
 * Cells of the type {@code d}, which hold a date in ISO form. The library gives up at one, so it is
 * handed a copy of the workbook in which they are marked text.
 */
final class IsoDates {
  /** A noncharacter, which Unicode keeps for just such use. */
  private static final String MARK = "\uFDD0";

  private static final QName TYPE = new QName("t");

  /** The bytes of {@code t="d"}. */
  private static final long SIGN = 0x743D226422L;

  private static final long FIVE_BYTES = 0xFFFFFFFFFFL;

  private IsoDates() {}

  /** Looks through the bytes of a part for a sign that it may have such cells. */
  static final class Watch {
    private long last;
    private boolean seen;

    void add(byte[] bytes, int count) {
      for (int at = 0; at < count; at++) {
        last = (last << Byte.SIZE) | (bytes[at] & 0xFF);
        seen |= (last & FIVE_BYTES) == SIGN;
      }
    }

    boolean hasSeen() {
      return seen;
    }
  }

  /** Copies a workbook, with the dates in these parts marked. */
  static void mark(Path workbook, Set<String> parts, Path copy) throws IOException {
    try (ZipFile zip = new ZipFile(workbook.toFile());
        ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
      out.setLevel(Deflater.BEST_SPEED);
      for (ZipEntry part : Collections.list(zip.entries())) {
        out.putNextEntry(new ZipEntry(part.getName()));
        try (InputStream in = zip.getInputStream(part)) {
          if (parts.contains(part.getName())) {
            mark(in, new BufferedOutputStream(out));
          } else {
            in.transferTo(out);
          }
        }
      }
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
  }

  private static void mark(InputStream sheet, OutputStream copy) throws XMLStreamException {
    XMLInputFactory inputs = XMLInputFactory.newDefaultFactory();
    inputs.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    XMLEventFactory events = XMLEventFactory.newDefaultFactory();
    XMLEventReader in = inputs.createXMLEventReader(sheet);
    XMLEventWriter out = XMLOutputFactory.newDefaultFactory().createXMLEventWriter(copy, "UTF-8");
    boolean inDate = false;
    while (in.hasNext()) {
      XMLEvent event = in.nextEvent();
      String name = event.isStartElement() ? event.asStartElement().getName().getLocalPart() : "";
      if (name.equals("c")) {
        Attribute type = event.asStartElement().getAttributeByName(TYPE);
        inDate = type != null && type.getValue().equals("d");
        event = inDate ? asText(event.asStartElement(), events) : event;
      }
      out.add(event);
      if (inDate && name.equals("v")) {
        out.add(events.createCharacters(MARK));
      }
    }
    out.flush();
  }

  private static StartElement asText(StartElement cell, XMLEventFactory events) {
    List<Attribute> attributes = new ArrayList<>();
    cell.getAttributes().forEachRemaining(attributes::add);
    attributes.replaceAll(
        each -> each.getName().equals(TYPE) ? events.createAttribute(TYPE, "str") : each);
    return events.createStartElement(cell.getName(), attributes.iterator(), cell.getNamespaces());
  }

  static boolean isMarked(String text) {
    return text.startsWith(MARK);
  }

  /** The value of a marked text. Midnight is a date, unless the cell's format shows the time. */
  static @Nullable Object read(String marked, CellFormat format) {
    String text = marked.substring(MARK.length()).strip().replaceFirst("^T", "");
    TemporalAccessor time = TimeText.parse(text);
    if (time == null) {
      return text.isEmpty() ? null : new Failure("holds " + Values.quote(text) + " as a date");
    } else if (!(time instanceof LocalDateTime) && !(time instanceof OffsetDateTime)) {
      return time;
    }
    LocalDateTime local =
        time instanceof OffsetDateTime zoned
            ? LocalDateTime.ofInstant(zoned.toInstant(), ZoneOffset.UTC)
            : LocalDateTime.from(time);
    if (format.shows() == CellFormat.Shows.TIME) {
      return local.toLocalTime();
    }
    return local.toLocalTime().equals(LocalTime.MIDNIGHT)
            && format.shows() != CellFormat.Shows.TIMESTAMP
        ? local.toLocalDate()
        : local.toInstant(ZoneOffset.UTC);
  }
}
