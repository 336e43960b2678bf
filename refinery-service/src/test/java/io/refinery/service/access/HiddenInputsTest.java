package io.refinery.service.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.service.access.HiddenInputs.Input;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiddenInputsTest {
  @ParameterizedTest
  @CsvSource({
    "hr/people.csv,hr,true",
    "hr/people.csv,./hr/,true",
    "hr/people.csv,**,true",
    "hr/people.csv,h?/*.csv,true",
    "hr,hr/people.csv,true",
    "*/people.csv,hr,true",
    "hr/people.csv,hr/rooms.csv,false",
    "hr,hr2,false",
    "hr/*.csv,sales/*.csv,false"
  })
  void aFolderOrPatternIsNoWayAroundWhatAJobHides(String hidden, String asked, boolean overlaps) {
    assertThat(Input.files("p", null, hidden).overlaps(Input.files("p", null, asked)))
        .isEqualTo(overlaps);
  }

  @ParameterizedTest
  @CsvSource({
    "hr/**/a.csv,hr/a.csv,true",
    "hr/,hr/2026/a.csv,true",
    "*.csv,a.CSV,true",
    "a.csv,a.csv,true",
    "*.csv,masked.parquet,false"
  })
  void oneFileIsHiddenIfAJobThatHidesMayReadIt(String hidden, String asked, boolean overlaps) {
    assertThat(Input.files("p", null, hidden).overlaps(Input.file("p", null, asked)))
        .isEqualTo(overlaps);
  }
}
