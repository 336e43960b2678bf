package io.refinery.benchmark.comparison;

import java.io.IOException;

/** The workloads of a run, all from one number of orders. */
record Sizes(long orders) {
  private static final int GROWTH = 10;

  Workload full() throws IOException {
    return Workload.of(orders, Workload.PRODUCTS);
  }

  Workload quarter() throws IOException {
    return Workload.of(orders / 4, Workload.PRODUCTS);
  }

  Workload of(Entry entry) throws IOException {
    return switch (entry) {
      case AVRO, PROTOBUF, BASE, ONE_PARTITION, FOUR_PARTITIONS -> quarter();
      case WIDE -> Workload.of(orders / 20, Workload.PRODUCTS);
      case MORE_RECORDS -> Workload.of(orders / 4 * GROWTH, Workload.PRODUCTS);
      case LARGER_REFERENCE -> Workload.of(orders / 4, Workload.PRODUCTS * GROWTH);
      default -> full();
    };
  }
}
