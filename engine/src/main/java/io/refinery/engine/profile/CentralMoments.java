package io.refinery.engine.profile;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;

/** Central moments up to the fourth, merged by Pébay's formulas, for skewness and kurtosis. */
final class CentralMoments {
  private double count;
  private double mean;
  private double second;
  private double third;
  private double fourth;

  /** Adds the first so many numbers, each as often as its weight says. */
  void add(double[] numbers, double[] weights, int size) {
    if (size == 0) {
      return;
    }
    // Distances from one of them lose no digits to a large mean.
    double origin = numbers[0];
    double weight = 0;
    double centre = 0;
    for (int i = 0; i < size; i++) {
      weight += weights[i];
      centre += (numbers[i] - origin) * weights[i];
    }
    centre /= weight;
    double m2 = 0;
    double m3 = 0;
    double m4 = 0;
    for (int i = 0; i < size; i++) {
      double gap = numbers[i] - origin - centre;
      double square = gap * gap * weights[i];
      m2 += square;
      m3 += square * gap;
      m4 += square * gap * gap;
    }
    merge(weight, origin + centre, m2, m3, m4);
  }

  void merge(CentralMoments other) {
    if (other.count > 0) {
      merge(other.count, other.mean, other.second, other.third, other.fourth);
    }
  }

  private void merge(double b, double otherMean, double m2, double m3, double m4) {
    double a = count;
    count = a + b;
    double gap = otherMean - mean;
    double step = gap / count;
    double cross = gap * step * a * b;
    fourth +=
        m4
            + cross * step * step * (a * a - a * b + b * b)
            + 6 * step * step * (a * a * m2 + b * b * second)
            + 4 * step * (a * m3 - b * third);
    third += m3 + cross * step * (a - b) + 3 * step * (a * m2 - b * second);
    second += m2 + cross;
    mean = a == 0 ? otherMean : mean + step * b;
  }

  /** Adjusted for the sample's size, as spreadsheets give it. Not finite where there is none. */
  double skewness() {
    return count < 3
        ? Double.NaN
        : count * Math.sqrt(count - 1) / (count - 2) * third / Math.pow(second, 1.5);
  }

  /** The excess over a normal distribution's, adjusted likewise. */
  double kurtosis() {
    double plain = count * fourth / (second * second) - 3;
    return count < 4
        ? Double.NaN
        : (count - 1) / ((count - 2) * (count - 3)) * ((count + 1) * plain + 6);
  }

  void write(ByteSink out) {
    for (double part : new double[] {count, mean, second, third, fourth}) {
      out.putNumber(Double.doubleToLongBits(part));
    }
  }

  static CentralMoments read(ByteSource in) {
    CentralMoments moments = new CentralMoments();
    moments.count = Double.longBitsToDouble(in.number());
    moments.mean = Double.longBitsToDouble(in.number());
    moments.second = Double.longBitsToDouble(in.number());
    moments.third = Double.longBitsToDouble(in.number());
    moments.fourth = Double.longBitsToDouble(in.number());
    return moments;
  }
}
