package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import java.util.List;
import java.util.stream.IntStream;

/** Terms that give the value of one of several others, and work out only that one. */
public final class Branches {
  private Branches() {}

  /** Takes pairs of a condition and its result, then the result otherwise. */
  public static Term byCondition(List<Term> parts) {
    List<Term> conditions = tests(parts).stream().map(Term::asCondition).toList();
    List<Term> results = results(parts);
    return oneOf(results, parts, firstTrue(conditions, results));
  }

  /** Gives the result of the first true condition, or else the one result more that comes last. */
  public static Evaluator firstTrue(List<Term> conditions, List<Term> results) {
    return row -> {
      for (int i = 0; i < conditions.size(); i++) {
        Object truth = conditions.get(i).evaluate(row);
        if (truth instanceof Failure) {
          return truth;
        } else if (truth instanceof Boolean met && met) {
          return results.get(i).evaluate(row);
        }
      }
      return results.get(conditions.size()).evaluate(row);
    };
  }

  static Term byValue(List<Term> parts) {
    Term subject = parts.get(0);
    List<Term> pairs = parts.subList(1, parts.size());
    Choices choices = new Choices(subject, tests(pairs));
    List<Term> results = results(pairs);
    return oneOf(
        results,
        parts,
        row -> {
          Object found = choices.find(subject.evaluate(row), row);
          return found instanceof Integer index
              ? results.get(index == Choices.NONE ? results.size() - 1 : index).evaluate(row)
              : found;
        });
  }

  /**
   * A term whose evaluator picks among results. Its type holds them all.
   *
   * @param inputs every term that the evaluator reads
   */
  public static Term oneOf(List<Term> results, List<Term> inputs, Evaluator evaluator) {
    List<Type> types =
        results.stream().filter(each -> !each.isNull()).map(Term::type).distinct().toList();
    Type type = types.stream().reduce(Type::or).orElse(Type.ANY);
    Term picked = Term.derived(type, inputs, evaluator);
    if (types.size() > 1 && type.isNumber()) {
      Conversion widening = Conversion.to(type);
      return picked.map(type, value -> value instanceof Number ? widening.apply(value) : value);
    }
    return picked;
  }

  private static List<Term> tests(List<Term> pairs) {
    return IntStream.range(0, pairs.size() / 2).mapToObj(i -> pairs.get(2 * i)).toList();
  }

  private static List<Term> results(List<Term> pairs) {
    return IntStream.rangeClosed(0, pairs.size() / 2)
        .mapToObj(i -> pairs.get(Math.min(2 * i + 1, pairs.size() - 1)))
        .toList();
  }
}
