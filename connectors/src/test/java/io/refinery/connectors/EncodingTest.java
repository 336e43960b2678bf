package io.refinery.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
  private static final String LATE_ACCENT = "id,name\n" + "1,Ann\n".repeat(30_000) + "2,Zoë\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"UTF-8", "windows-1252", "UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM"})
  void findsAnAccentAtTheVeryEnd(String encoding) {
    Read read = read(LATE_ACCENT, encoding, "");

    assertThat(read.rows()).hasSize(30_001).last().isEqualTo("{\"id\":2,\"name\":\"Zoë\"}");
  }

  @Test
  void rejectsTheRowThatIsNotInTheGivenEncoding() {
    Read read = read(LATE_ACCENT, "windows-1252", "encoding: utf-8");

    assertThat(read.rows()).hasSize(30_000);
    assertThat(read.unreadable()).singleElement().asString().startsWith("30001: 2,Zo\\xEB: ");
  }

  @Test
  void rejectsAByteThatTheEncodingLacks() {
    Read read = read("a,b\n1,x\u0081\n2,é\n", "ISO-8859-1", "encoding: windows-1252");

    assertThat(read.rows()).containsExactly("{\"a\":2,\"b\":\"é\"}");
    assertThat(read.unreadable()).singleElement().asString().startsWith("1: 1,x\\x81: ");
  }

  @Test
  void keepsUtf8WhenOneLineIsDamaged() {
    Read read = read("a,b\n1,ZoÃ«\n2,Zoë\n", "ISO-8859-1", "");

    assertThat(read.rows()).containsExactly("{\"a\":1,\"b\":\"Zoë\"}");
    assertThat(read.unreadable()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      windows-1251 | Заказ был доставлен вовремя и покупатель остался доволен качеством товара
      windows-1250 | Zamówienie zostało dostarczone na czas, a klient był zadowolony z jakości
      windows-1250 | Objednávka byla doručena včas a zákazník je spokojen s kvalitou zboží
      windows-1254 | Sipariş zamanında teslim edildi ve müşteri ürünün kalitesinden memnun kaldı
      Shift_JIS    | ご注文の商品は予定どおりに配達され、お客様は品質に満足しています
      x-MacRoman   | La commande a été livrée à temps et le client est très satisfait
      IBM850       | Die Lieferung für das Geschäft wurde pünktlich übergeben
      """)
  void readsASentenceInAnotherEncoding(String encoding, String text) {
    String content = "id;note\n" + ("1;" + text + "\n").repeat(5);
    String expected = "{\"id\":1,\"note\":\"" + text + "\"}";

    assertThat(read(content, encoding, "encoding: " + encoding).rows()).containsOnly(expected);
    assertThat(read(content, encoding, "").rows()).containsOnly(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "£2.40",
        "€5",
        "Zoë",
        "Åsa",
        "it’s",
        "O’Brien – Leeds",
        "20 °C",
        "Größe",
        "crème brûlée",
        "José Núñez",
        "Þórður",
        "São Tomé",
        "Zoë Crème brûlée",
        "Œuvre cœur sœur",
        "½ price © ®",
        "Ó Rodaí",
        "Bøe",
        "Durán Valcárcel Cózar Guipúzcoa Pallarès Noemí Múñiz Juárez Belén Córdoba Marín Solís",
        "Zoë Crème brûlée Citroën modèle Chloë Brontë crêpe pâté gâteau"
      })
  void readsAShortWesternFile(String text) {
    Read read = read("id;name\n1;" + text + "\n", "windows-1252", "");

    assertThat(read.rows()).containsExactly("{\"id\":1,\"name\":\"" + text + "\"}");
    assertThat(read.notes()).contains("is read as windows-1252");
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1254, Ayşe Yılmaz",
    "windows-1250, Łódź",
    "windows-1250, Fryderyk Stąpor Królikiewicz Miłosz Jastrzębie Koćwin Słupsk Puławy",
    "windows-1251, Иван Петров",
    "windows-1253, Θεσσαλονίκη",
    "IBM850, Logroño",
    "GBK, 北京市朝阳区"
  })
  void readsAFewNamesInAnotherCodePage(String encoding, String text) {
    assertThat(read("id;name\n1;" + text + "\n", encoding, "").rows())
        .containsExactly("{\"id\":1,\"name\":\"" + text + "\"}");
  }

  @ParameterizedTest
  @CsvSource({
    "x-MacRoman, René",
    "x-MacRoman, Mäkelä",
    "x-MacRoman, Antoine-sur-Prévost",
    "windows-1254, Eskişehir",
    "windows-1252, Kýpur"
  })
  void refusesAShortFileThatAGuessCouldGarble(String encoding, String text) {
    assertThatThrownBy(() -> read("id;name\n1;" + text + "\n", encoding, ""))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining(encoding);
  }

  @Test
  void takesNoRecurringSignForALetterOfAnotherCodePage() {
    List<String> flows = IntStream.range(100, 140).mapToObj(each -> each + " m³/h").toList();

    assertThat(namesIn(flows, "windows-1252")).isEqualTo(flows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fr", "de", "es", "it", "pt", "da", "sv", "fi", "nl"})
  void readsWesternNamesHoweverFew(String language) {
    for (int seed = 0; seed < 20; seed++) {
      for (int count : new int[] {1, 3, 12}) {
        List<String> names = countries(language, "windows-1252", count, seed);
        assertThat(namesIn(names, "windows-1252")).isEqualTo(names);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"cs, 1250", "sk, 1250", "pl, 1250", "tr, 1254", "lt, 1257", "ru, 1251", "el, 1253"})
  void readsADozenNamesInANeighbouringCodePage(String language, String page) {
    for (int seed = 0; seed < 5; seed++) {
      List<String> names = countries(language, "windows-" + page, 12, seed);
      assertThat(namesIn(names, "windows-" + page)).isEqualTo(names);
    }
  }

  /** Some of a language's names of countries, each with a letter beyond ASCII. */
  private static List<String> countries(String language, String encoding, int count, int seed) {
    List<String> names =
        Stream.of(Locale.getISOCountries())
            .map(code -> new Locale("", code).getDisplayCountry(new Locale(language)))
            .filter(
                name ->
                    name.matches(".*[^\\x00-\\x7F].*")
                        && Charset.forName(encoding).newEncoder().canEncode(name))
            .collect(Collectors.toList());
    Collections.shuffle(names, new Random(seed));
    return names.subList(0, Math.min(count, names.size()));
  }

  private List<String> namesIn(List<String> names, String encoding) {
    String content =
        names.stream()
            .map(name -> "1;" + name + "\n")
            .collect(Collectors.joining("", "id;name\n", ""));
    return read(content, encoding, "").rows().stream()
        .map(row -> row.replaceAll(".*:\"|\"}", ""))
        .toList();
  }

  @Test
  void refusesAnEncodingThatTheFileContradicts() {
    assertThatThrownBy(() -> read("\uFEFFa\n1\n", "UTF-8", "encoding: latin1"))
        .hasMessageContaining("marked as UTF-8");
  }

  @Test
  void refusesABrokenWorkbookThatIsCalledCsv() {
    assertThatThrownBy(() -> read("PK\3\4rest", "UTF-8", ""))
        .hasMessageContaining("save it again as .xlsx");
  }

  private Read read(String content, String encoding, String options) {
    return Read.of(folder.resolve("in.csv"), content.getBytes(Charset.forName(encoding)), options);
  }
}
