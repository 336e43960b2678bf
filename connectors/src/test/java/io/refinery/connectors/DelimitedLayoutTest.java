package io.refinery.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Limits;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedLayoutTest {
  private static final List<String> TABLE =
      List.of("{\"id\":1,\"name\":\"Zoë\",\"qty\":2}", "{\"id\":2,\"name\":\"Li\",\"qty\":3}");

  @TempDir Path folder;

  /** In these tables, ¶ ends a line. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      id,name,qty¶1,Zoë,2¶2,Li,3 => `` => ``
      id;name;qty\r1;Zoë;2\r2;Li;3 => `` => ``
      id\tname\tqty¶1\tZoë\t2¶2\tLi\t3 => `` => ``
      "id"|"name"|"qty"¶"1"|"Zoë"|"2"¶"2"|"Li"|"3" => `` => ``
      sep=:¶id:name:qty¶1:Zoë:2¶2:Li:3 => `` => ``
      ¶id,name,qty¶¶1,Zoë,2¶¶2,Li,3¶¶ => `` => ``
      id,name,qty,¶1,Zoë,2¶2,Li,3 => `` => ``
      id,name,qty¶1,Zoë,2¶,,¶2,Li,3¶,, => `` => skipped 2 lines of nothing
      Orders¶id,name,qty¶1,Zoë,2¶2,Li,3 => `` => skipped the title "Orders"
      Orders,,¶,,¶id,name,qty¶1,Zoë,2¶2,Li,3 => `` => the header is on line 3
      Orders, north, 2026¶¶id,name,qty¶1,Zoë,2¶2,Li,3 => `` => the header is on line 3
      By:,Ann,¶On:,Monday,¶,,¶id,name,qty¶1,Zoë,2¶2,Li,3 => `` => the header is on line 4
      id,name,qty¶1,Zoë,2¶2,Li,3¶¶Source: our shop => `` => skipped the footer
      id,name,qty¶1,Zoë,2¶2,Li,3¶,,¶Source: our shop,, => `` => skipped the footer
      id,name,qty¶1,Zoë,2¶2,Li,3¶_____¶"two¶lines"¶2026 => `` => skipped the footer
      a,b,c¶id,name,qty¶1,Zoë,2¶2,Li,3¶Total,,5¶¶ => skip: 1, footer: 1 => ``
      id::name::qty¶1::'Zoë'::2¶2::Li::3 => delimiter: "::", quote: "'" => ``
      id,name,¶,,qty¶1,Zoë,2¶2,Li,3 => header: 2 => ``
      """)
  void readsTheSameTableHoweverItWasSaved(String content, String options, String note) {
    Read read = read(content, options);

    assertThat(read.rows()).isEqualTo(TABLE);
    assertThat(read.unreadable()).isEmpty();
    assertThat(read.notes()).contains(note);
    assertThat(read.notes().isEmpty()).isEqualTo(note.isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      a,A,a_2,,a¶1,2,3,4,5 => {"a":1,"A_3":2,"a_2":3,"column_4":4,"a_4":5}
      a,b¶1,2,¶3,4, => {"a":1,"b":2,"column_3":null}
      name,¶Ann,¶Bob,x¶Cy, => {"name":"Ann","column_2":null}
      id,¶¶1,2¶¶3,4 => {"id":1,"column_2":2}
      Preis, netto;n¶1,5;x¶2,5;y => {"Preis, netto":1.5,"n":"x"}
      id,tags¶1,a;b;c¶2,d;e;f => {"id":1,"tags":"a;b;c"}
      tags¶a;b¶c¶d => {"tags":"a;b"}
      Sales by year¶¶region,2025,2026¶north,1,2 => {"region":"north","2025":1,"2026":2}
      ;Area¶;km¶a;1¶b;2¶c;3 => {"column_1":"a","Area km":1}
      name,qty¶x,five¶y,5¶z,6¶w,7 => {"name":"x","qty":"five"}
      """)
  void findsTheHeaderAndTheFirstRow(String content, String first) {
    assertThat(read(content, "").rows()).first().isEqualTo(first);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      price¶12,5¶13,7 => `` => set skip: 1
      full name¶Smith, John¶Doe, Jane => `` => set a delimiter
      Who,,Sales,¶id,name,q1,q2¶1,a,2,3¶2,b,4,5¶3,c,6,7 => `` => set header: 2
      "a,b¶1,2 => `` => the header on line 1 cannot be read
      ¶¶ => `` => the file is empty
      a¶1 => skip: 5 => nothing is left
      a¶1 => footer: -1 => 0 or more
      a¶1 => delimiter: "" => the option delimiter
      a¶1 => quote: ab => the option quote
      a¶1 => encoding: klingon => no encoding called
      """)
  void refusesWhatItCannotReadForCertain(String content, String options, String message) {
    assertThatThrownBy(() -> read(content, options))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      1,x¶2,y¶3,z => header: false
      a,b¶x,1¶Total,1 => the option footer
      a, b¶1, 2 => set delimiter: ", "
      'a','b'¶1,2 => single quotes
      a,b¶1,2,3¶4,5,6 => most rows have 3
      id,weight¶,kg¶1,5¶2,6 => header: 2
      """)
  void namesTheOptionThatSettlesADoubt(String content, String note) {
    assertThat(read(content, "").notes()).contains(note);
  }

  @Test
  void neverTakesDataForATitleOrAFooter() {
    Read read = read("a,b¶1,2¶oops¶3,4¶again", "");

    assertThat(read.rows()).containsExactly("{\"a\":1,\"b\":2}", "{\"a\":3,\"b\":4}");
    assertThat(read.unreadable())
        .containsExactly(
            "2: oops: it has 1 cell, where the header has 2",
            "4: again: it has 1 cell, where the header has 2");
  }

  @Test
  void readsBlankLinesBetweenTheRowsOfOneColumnAsNulls() {
    assertThat(read("a¶x¶¶\"\"¶ ¶¶¶", "").rows())
        .containsExactly("{\"a\":\"x\"}", "{\"a\":null}", "{\"a\":\"\"}", "{\"a\":\" \"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "\"x\"", "\"\""})
  void losesOnlyTheRowThatOpensAQuote(String others) {
    String rest = ("3," + others + "¶").repeat(998);
    Read read = read("id,note¶1,x¶2,\"never closed¶" + rest, "");

    assertThat(read.rows()).hasSize(999);
    assertThat(read.unreadable())
        .containsExactly("2: 2,\"never closed: a quote opens and is never closed");
  }

  @Test
  void rejectsARowPastTheLimitAndGoesOn() {
    Read read = read("a,b¶1,2¶3," + "x".repeat(Limits.RECORD_BYTES) + "¶5,6", "delimiter: ','");

    assertThat(read.rows()).hasSize(2);
    assertThat(read.unreadable()).singleElement().asString().endsWith("limit of 16 MiB");
  }

  @Test
  void letsACellThatMissesItsDeclaredTypeThroughAsText() {
    assertThat(
            read("n;zip¶2.000;10115¶five;x", "columns: {N: integer, zip: string}, nulls: [x]")
                .rows())
        .containsExactly("{\"n\":2000,\"zip\":\"10115\"}", "{\"n\":\"five\",\"zip\":null}");
  }

  private Read read(String content, String options) {
    return Read.of(folder.resolve("in.CSV"), content.replace("¶", "\n"), options);
  }
}
