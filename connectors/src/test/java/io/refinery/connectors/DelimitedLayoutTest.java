package io.refinery.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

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
      id, name, qty¶1, "Zoë", 2¶2, Li, 3 => `` => ``
      id , name ,qty¶1,"Zoë" ,2¶2,"Li"\t,3 => `` => ``
      'id','name','qty'¶1,'Zoë',2¶2,'Li',3 => `` => ``
      id,name,qty¶1,Zoë,2, ¶2,Li,3 => `` => ``
      # shop 7, north¶# unit: boxes, whole, new¶id,name,qty¶1,Zoë,2¶2,Li,3 => `` => the header is on line 3
      id,name,qty¶1,Zoë,2¶# checked¶id,name,qty¶2,Li,3 => `` => skipped 2 lines of comments
      \uFEFFid,name,qty¶1,Zoë,2¶\uFEFFid,name,qty¶2,Li,3 => `` => the header over again
      id,name,qty¶--,----,---¶1,Zoë,2¶2,Li,3¶¶(2 rows affected) => `` => skipped the line of dashes
      id|name|qty¶--+----+---¶1|Zoë|2¶2|Li|3¶(2 rows) => `` => skipped the line of dashes
      id,name,qty¶1,Zoë,2¶2,Li,3¶\032¶ => `` => skipped the footer
      Shop:;North¶Opened:;2026-01-31¶Staff:;12¶Tills:;3¶¶id;name;qty¶1;Zoë;2¶2;Li;3 => `` => the header is on line 6
      id,name,qty¶1,Zoë,2¶2,Li,3¶,Total,5 => `` => skipped the total
      id,name,qty¶1,Zoë,2¶2,Li,3¶¶Balance,,17 => `` => skipped the footer
      id,name,qty¶1,Zoë,2¶2,Li,3¶Source: our shop,, => `` => skipped the footer
      id,name,qty¶1,Zoë,2¶2,Li,3¶Total,,5¶¶Tills¶till,cash¶a,7 => `` => left out a second table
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
      tags¶a|b¶c|d|e¶f|g¶h|i|j¶k|l => {"tags":"a|b"}
      ,name,score¶first,Ann,absent¶second,Bob,3¶third,Cy,4 => {"column_1":"first","name":"Ann","score":"absent"}
      land,2019,2020,2021¶a,1980,2100,1995¶b,2040,1850,2003 => {"land":"a","2019":1980,"2020":2100,"2021":1995}
      tags¶a;b¶c¶d => {"tags":"a;b"}
      Sales by year¶¶region,2025,2026¶north,1,2 => {"region":"north","2025":1,"2026":2}
      ;Area¶;km¶a;1¶b;2¶c;3 => {"column_1":"a","Area km":1}
      id,weight¶,kg¶1,5¶2,6 => {"id":1,"weight kg":5}
      Who,,Sales,¶id,name,q1,q2¶7,a,2,3¶9,b,4,5 => {"Who id":7,"Who name":"a","Sales q1":2,"Sales q2":3}
      Town,Fruit,,,,Sum¶,Kilos,,Boxes,,¶,in,out,in,out,¶York,8,2,6,4,20 => {"Town":"York","Fruit Kilos in":8,"Fruit Kilos out":2,"Fruit Boxes in":6,"Fruit Boxes out":4,"Sum":20}
      name,low,high¶Ann,none,none¶Bob,1,2¶Cy,3,5 => {"name":"Ann","low":"none","high":"none"}
      Device,UV-7¶Slit,2¶Mode,scan¶nm,abs¶1,7¶2,9¶3,8¶4,5¶5,1¶6,2 => {"nm":1,"abs":7}
      Land use;;;¶;;;Woods¶;;;ha¶2026-01-31;ALL;Isle;90,5¶2026-01-31;01;North;40¶2026-01-31;02;South;50,5 => {"column_1":"2026-01-31","column_2":"ALL","column_3":"Isle","Woods ha":90.5}
      time,heat¶s,degC¶1,7¶2,9¶3,8 => {"time s":1,"heat degC":7}
      1,x¶2,y¶3,z => {"column_1":1,"column_2":"x"}
      Tea,£2.50¶Bun,£1.20 => {"column_1":"Tea","column_2":"£2.50"}
      0.5¶0.7 => {"column_1":0.5}
      1990,2005¶1985,1999¶2001,2020 => {"column_1":1990,"column_2":2005}
      town,2020,2025¶York,7,9¶Hull,3,4 => {"town":"York","2020":7,"2025":9}
      ,0,1¶0,2.5,7¶1,0.5,3¶2,4.5,1 => {"column_1":0,"0":2.5,"1":7}
      a,b,c,d¶1,x¶2,y => {"a":1,"b":"x","c":null,"d":null}
      t   mV¶0.1  7.5¶0.2  -7.25 => {"t":0.1,"mV":7.5}
      id,size¶1,"7\\", \\\\ wide"¶2,"x" => {"id":1,"size":"7\\", \\\\ wide"}
      id,firm¶1,"Acme" Ltd¶2,Bolt => {"id":1,"firm":"\\"Acme\\" Ltd"}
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
      a,b¶1,2,3¶4,5,6 => `` => most rows have another number of cells than the header: 3, where it has 2
      a,b,c¶1,2¶3,4¶5,6¶7,8,9 => `` => most rows have another number of cells
      ,a,b¶1,2¶3,4 => `` => most rows have another number of cells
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
      price¶12,5¶13,7
      full name¶Smith, John¶Doe, Jane
      a;b,c¶d;e,f¶g;h,i
      id,500¶1,7¶2,9
      kind,count¶a,1¶b,2¶¶day,text,sum¶2026-01-31,x,3¶2026-02-01,y,4
      """)
  void offersTwoReadingsThatItsOptionsChooseBetween(String content) {
    DataRefusal refusal = catchThrowableOfType(DataRefusal.class, () -> read(content, ""));

    assertThat(refusal.choices())
        .hasSize(2)
        .allSatisfy(choice -> assertThat(refusal).hasMessageContaining(choice.toString()))
        .map(choice -> read(content, choice.toString().replaceFirst(".*, set ", "")).rows())
        .doesNotHaveDuplicates()
        .noneMatch(List::isEmpty);
  }

  @Test
  void readsAsItIsToldWhereTheOptionsAreSet() {
    String options = "delimiter: ',', header: true, skip: 0, footer: 0";

    assertThat(read("1, 2¶a, 3¶Total, 3", options + ", types: lock_all").rows())
        .containsExactly("{\"1\":\"a\",\" 2\":\" 3\"}", "{\"1\":\"Total\",\" 2\":\" 3\"}");
    assertThat(read("a,b¶1,2,3¶4,5,6", options).unreadable()).hasSize(2);
  }

  @Test
  void keepsALastRowThatIsOnlyCalledTotal() {
    assertThat(read("firm,staff¶Acme,20¶Bolt,30¶Total,51", "").rows()).hasSize(3);
  }

  @Test
  void findsATotalAndASecondTableFarBelowTheFirstLines() {
    String rows = "bolts and nuts,2\n".repeat(60_000);
    Read read = read("item,qty¶" + rows + "Total,120000¶¶depot,staff¶" + rows, "");

    assertThat(read.rows()).hasSize(60_000).containsOnly("{\"item\":\"bolts and nuts\",\"qty\":2}");
    assertThat(read.notes()).contains("skip: 60003 reads that one", "all below line 60001");
  }

  @Test
  void refusesShortRowsOnceALateRowShowsThatNotAllAreShort() {
    assertThatThrownBy(() -> read("a,b,c¶" + "1,2¶".repeat(1_000) + "1,2,3", ""))
        .hasMessageContaining("most rows have another number of cells");
  }

  @Test
  void fillsShortRowsWithNullsWhereItIsAskedTo() {
    assertThat(read("a,b,c¶1,2¶3¶4,5¶6,7,8", "pad: true").rows())
        .containsExactly(
            "{\"a\":1,\"b\":2,\"c\":null}",
            "{\"a\":3,\"b\":null,\"c\":null}",
            "{\"a\":4,\"b\":5,\"c\":null}",
            "{\"a\":6,\"b\":7,\"c\":8}");
  }

  @Test
  void rejectsARowThatAStrayDelimiterPushesIntoAnEmptyColumn() {
    Read read = read("id,name,note¶1,Ann,¶2,Bo,¶3,Lee,Cy,¶4,Di,", "");

    assertThat(read.unreadable()).singleElement().asString().contains("it has 4 cells");
  }

  @Test
  void readsAnEscapedQuoteFarBelowTheFirstLines() {
    assertThat(read("id,size¶" + "1,x¶".repeat(1_000) + "2,\"7\\\" wide\"", "").rows())
        .last()
        .isEqualTo("{\"id\":2,\"size\":\"7\\\" wide\"}");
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "film,year,prizes¶Alien,1979,1¶Heat,1995,0¶Total Recall,1990,1",
        "plan,price¶Free,0¶Basic,10¶Total Care,10",
        "item,qty,price¶Pen,1,2¶Ink,2,3¶Source code,,",
        "name,qty¶Ann,1¶¶Bob,unknown¶Cy,3"
      })
  void keepsARowThatOnlyResemblesATotalANoteOrAHeader(String content) {
    Read read = read(content, "");

    assertThat(read.rows()).hasSize(3);
    assertThat(read.notes()).doesNotContain("skipped", "left out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,kind,url¶A,x,u1¶B,y,u2¶C,x,u3¶Source,y",
        "event,day,n¶Start,1,2¶Mid,2,3¶Late,5,3¶End of season,3",
        "film,year,stars¶Alien,1979,8¶Heat,1995,8¶Up,2009,7¶Mission: Impossible,1996",
        "film,year,stars¶Alien,1979,8¶Heat,1995,8¶Up,2009,7¶Mission: Impossible,tba,tba"
      })
  void accountsForALastRowThatStartsAsANoteDoes(String content) {
    Read read = read(content, "");

    assertThat(read.rows().size() + read.unreadable().size()).isEqualTo(4);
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

  @Test
  void takesNoHeaderAboveWordsForATitle() {
    assertThat(read("tags¶red|big¶blue|small", "").rows())
        .containsExactly("{\"tags\":\"red|big\"}", "{\"tags\":\"blue|small\"}");
    assertThatThrownBy(() -> read("name,city¶Ann,Ulm,north¶Bob,Jena,east¶Cy,Bonn,west", ""))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining("header");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(228) 555-0181",
        "notes.v2.csv",
        "Re: our order",
        "* new",
        "Call them again about the late delivery"
      })
  void keepsLastRowsWhoseOtherCellsAreEmpty(String cell) {
    assertThat(read("text,code¶ab cd,1¶ef gh,2¶" + cell + ",¶ij,", "").rows()).hasSize(4);
    assertThat(read("text,a,b¶ab cd,1,x¶ef gh,2,y¶" + cell + ",,", "").rows()).hasSize(3);
  }

  private Read read(String content, String options) {
    return Read.of(folder.resolve("in.CSV"), content.replace("¶", "\n"), options);
  }
}
