package io.refinery.connectors.delimited;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.delimited.HeaderCandidates.Head;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds where a table starts. A candidate is a dialect, a block of the lines that it cuts, and a
 * header in that block. Each of the three is weighed by how well the rows then agree in width and
 * type, and a candidate's doubt is the sum of what they lack on the best of their kind. The
 * candidate without doubt is taken, unless another is close and gives other rows.
 */
final class LayoutSearch {
  /** A candidate with less doubt than this cannot be ruled out. */
  private static final double CLOSE = 0.45;

  /** One way to read the start of a file. */
  record Candidate(Sample sample, Block block, Head head, double doubt) {
    /** The index in the sample of the header, or else of the first row. */
    int first() {
      return block.start() + head.first();
    }

    List<Line> header() {
      return sample.lines().subList(first(), Math.min(sample.size(), first() + head.lines()));
    }

    /** The line on which the rows start. */
    long firstLine() {
      return head.lines() == 0
          ? sample.line(first()).number()
          : sample.lineAfter(first() + header().size() - 1);
    }

    private boolean cutsAs(Candidate other) {
      return sample.equals(other.sample);
    }

    private boolean givesRowsOf(Candidate other) {
      return cutsAs(other) && first() + head.lines() == other.first() + other.head.lines();
    }
  }

  private LayoutSearch() {}

  static Candidate best(TextFile text, Format format, ReadOptions options) {
    List<Sample> samples = new Dialects(text, options).samples(format);
    if (samples.get(0).size() == 0) {
      throw text.file()
          .refusal(
              options.skip() == null
                  ? "the file is empty"
                  : "nothing is left after the lines that skip leaves out");
    }
    List<Candidate> close = new ArrayList<>();
    double[] doubts = doubts(fits(samples));
    for (int index = 0; index < samples.size(); index++) {
      if (doubts[index] < CLOSE) {
        addCandidates(samples.get(index), doubts[index], options, close);
      }
    }
    close.sort(Comparator.comparingDouble(Candidate::doubt));
    Candidate best = close.get(0);
    for (Candidate rival : close) {
      if (!rival.givesRowsOf(best)) {
        throw text.file()
            .refusal(List.of(choice(best, rival, options), choice(rival, best, options)));
      }
    }
    return best;
  }

  private static double[] fits(List<Sample> samples) {
    double[] fits = new double[samples.size()];
    if (samples.size() > 1) {
      long horizon = samples.stream().mapToLong(Sample::horizon).min().orElseThrow();
      Arrays.setAll(fits, index -> samples.get(index).fit(horizon));
    }
    return fits;
  }

  private static void addCandidates(
      Sample sample, double ofDialect, ReadOptions options, List<Candidate> close) {
    List<Block> blocks = Block.of(sample);
    boolean fromTop =
        options.skip() != null || (options.header() != null && options.header().count() == 0);
    double[] ofBlocks = fromTop ? new double[1] : doubts(Block.weigh(blocks));
    for (int index = 0; index < ofBlocks.length; index++) {
      double sofar = ofDialect + ofBlocks[index];
      if (sofar < CLOSE) {
        List<Head> heads = new HeaderCandidates(blocks.get(index)).weigh(options);
        double[] ofHeads = doubts(heads.stream().mapToDouble(Head::weight).toArray());
        for (int head = 0; head < heads.size(); head++) {
          if (sofar + ofHeads[head] < CLOSE) {
            close.add(
                new Candidate(sample, blocks.get(index), heads.get(head), sofar + ofHeads[head]));
          }
        }
      }
    }
  }

  /** What each weight lacks on the greatest. */
  private static double[] doubts(double[] weights) {
    double most = Arrays.stream(weights).max().orElseThrow();
    return Arrays.stream(weights).map(weight -> most - weight).toArray();
  }

  /** A candidate in words, and the options that choose it over its rival. */
  private static DataRefusal.Choice choice(Candidate own, Candidate rival, ReadOptions given) {
    Map<String, Object> options = new LinkedHashMap<>();
    Line first = own.sample.line(own.first());
    String words = "";
    if (!own.cutsAs(rival)) {
      Dialect dialect = own.sample.dialect();
      options.put("delimiter", dialect.delimiter());
      if (dialect.quote() != '"') {
        options.put("quote", dialect.quoteText());
      }
      words =
          own.block.body().width() == 1
              ? "there is one column and "
              : "cells are parted by " + Values.quote(dialect.delimiter()) + " and ";
    }
    int lines = own.head.lines();
    if (given.skip() == null) {
      options.put("skip", first.number() - 1);
    }
    options.put("header", lines > 1 ? (Object) (long) lines : (Object) (lines == 1));
    words +=
        switch (lines) {
          case 0 -> "the table has no header, and its first row is on line %d";
          case 1 -> "the table's header is on line %d";
          default -> "the table's header takes " + lines + " lines from line %d";
        };
    return new DataRefusal.Choice(words.formatted(first.number()), options);
  }
}
