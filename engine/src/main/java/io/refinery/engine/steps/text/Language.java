package io.refinery.engine.steps.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The languages that have a list of stop words. The lists are Apache Lucene's. */
enum Language {
  ARABIC("ar/stopwords"),
  BULGARIAN("bg/stopwords"),
  CATALAN("ca/stopwords"),
  CZECH("cz/stopwords"),
  DANISH("snowball/danish_stop"),
  DUTCH("snowball/dutch_stop"),
  ENGLISH("snowball/english_stop"),
  FINNISH("snowball/finnish_stop"),
  FRENCH("snowball/french_stop"),
  GERMAN("snowball/german_stop"),
  HINDI("hi/stopwords"),
  HUNGARIAN("snowball/hungarian_stop"),
  INDONESIAN("id/stopwords"),
  ITALIAN("snowball/italian_stop"),
  NORWEGIAN("snowball/norwegian_stop"),
  PORTUGUESE("snowball/portuguese_stop"),
  ROMANIAN("ro/stopwords"),
  RUSSIAN("snowball/russian_stop"),
  SPANISH("snowball/spanish_stop"),
  SWEDISH("snowball/swedish_stop"),
  THAI("th/stopwords"),
  TURKISH("tr/stopwords");

  private final String resource;

  Language(String list) {
    resource = "/org/apache/lucene/analysis/" + list + ".txt";
  }

  List<String> stopWords() {
    try (InputStream in = Objects.requireNonNull(Language.class.getResourceAsStream(resource))) {
      String words = new String(in.readAllBytes(), UTF_8).replaceAll("[|#].*", "");
      return List.of(words.strip().split("\\s+", -1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
