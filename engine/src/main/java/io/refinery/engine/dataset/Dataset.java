package io.refinery.engine.dataset;

import io.refinery.engine.row.Heading;

/** One version of some reference data. It never changes, and any thread may use it. */
public interface Dataset {
  /** Stands in for a dataset that is not at hand. A plan made with it is only for checking. */
  Dataset UNSEEN =
      new Dataset() {
        @Override
        public Heading heading() {
          return Heading.UNKNOWN;
        }

        @Override
        public KeyIndex index(String column, boolean ignoreCase) {
          return (value, text) -> {
            throw new IllegalStateException("this plan was made for checking only");
          };
        }
      };

  Heading heading();

  /** The values of a column, indexed the first time that they are asked for. */
  KeyIndex index(String column, boolean ignoreCase);
}
