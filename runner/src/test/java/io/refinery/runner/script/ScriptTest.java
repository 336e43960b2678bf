package io.refinery.runner.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.refinery.contracts.document.Refusal;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScriptTest {
  private static final String ONE = "{\"n\":1}";
  private static final String TWO = "{\"n\":2}";

  private static String step(String body, String settings) {
    return "- {op: script, %s code: %s}"
        .formatted(settings, Json.write("function transform(row, constants) {\n" + body + "\n}"));
  }

  private static Steps run(String body, String... input) {
    return Steps.run(step(body, "time: 30s,"), input);
  }

  private static String refusal(String steps) {
    return catchThrowableOfType(Refusal.class, () -> Steps.onTopic(steps))
        .render("flow.yaml", Steps.flow(steps));
  }

  @Test
  void itsExampleHolds() {
    Example example = Script.class.getAnnotation(Step.class).examples()[0];
    Steps steps = Steps.run("- " + example.step(), example.input());
    assertThat(steps.output).containsExactly(example.output());
    assertThat(steps.filtered).isOne();
  }

  @Test
  void leavesWhatItDoesNotChangeExactWhereverItIsPut() {
    String row =
        "{\"z\":1.50,\"7\":9007199254740993,\"d\":0.12345678901234567890123,\"e\":1e400,\"o\":{\"b\":2.50,\"1\":[1.0,null]},\"constructor\":1";
    assertThat(run("return {...row, seen: true};", row + "}").output)
        .containsExactly(row + ",\"seen\":true}");
    assertThat(
            run("row.o.c = 1; return {o: row.o, big: row[7] + 1n, moved: [row.d]};", row + "}")
                .output)
        .containsExactly(
            "{\"o\":{\"b\":2.50,\"1\":[1.0,null],\"c\":1},\"big\":9007199254740994,\"moved\":[0.12345678901234567890123]}");
  }

  @Test
  void givesBackAnyRecordAsItCame() {
    Random random = new Random(8);
    String[] records = new String[300];
    Arrays.setAll(records, i -> Json.write(object(random, 0)));
    assertThat(run("return {...row};", records).output).containsExactly(records);
    assertThat(run("return row;", "{\"__proto__\":{\"a\":1}}").output)
        .containsExactly("{\"__proto__\":{\"a\":1}}");
  }

  private static Object object(Random random, int depth) {
    List<String> names =
        List.of("a", "A", "0", "-1", "07", "4294967295", "", "é", "length", "toString");
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = random.nextInt(6); i > 0; i--) {
      Object value =
          switch (random.nextInt(depth < 3 ? 7 : 5)) {
            case 0 -> random.nextLong() >> random.nextInt(64);
            case 1 -> new BigDecimal(new BigInteger(90, random), random.nextInt(30));
            case 2 -> Character.toString(random.nextInt(0x20000));
            case 3 -> random.nextBoolean();
            case 4 -> null;
            case 5 -> List.of(object(random, depth + 1));
            default -> object(random, depth + 1);
          };
      object.put(names.get(random.nextInt(names.size())), value);
    }
    return object;
  }

  @Test
  void holdsItsResultToItsOutputs() {
    String body =
        "return row.n < 3 ? {...row, day: ['2026-01-31', 'soon'][row.n - 1]} : {extra: 1};";
    Steps steps =
        Steps.run(
            step(body, "outputs: {day: date},")
                + "\n- {op: formula, column: y, expression: year(day)}",
            ONE,
            TWO,
            "{\"n\":3}");
    assertThat(steps.output).containsExactly("{\"n\":1,\"day\":\"2026-01-31\",\"y\":2026}");
    assertThat(steps.reasons)
        .satisfiesExactly(
            reason -> assertThat(reason).startsWith("\"soon\" is not a date"),
            reason -> assertThat(reason).contains("\"extra\"; add it to its outputs"));
  }

  @Test
  void followsOnErrorAndReadsConstants() {
    String settings = "outputs: {m: integer}, on_error: {value: 0}, constants: {by: 5},";
    String body = "if (row.n == 2) throw 'no'; return {...row, m: row.n * constants.by};";
    assertThat(Steps.run(step(body, settings), ONE, TWO).output)
        .containsExactly("{\"n\":1,\"m\":5}", "{\"n\":2,\"m\":0}");
  }

  @Test
  void saysWhyAResultIsNoRow() {
    Map.of(
            "throw new Error('bad tag');", "bad tag (line 2 of the script)",
            "row.n++;", "returned nothing",
            "return 5;", "returned a number",
            "return {a: row.b * 2};", "holds NaN",
            "return {a: new Map()};", "of the kind Map",
            "row.me = row; return row;", "holds itself",
            "return {n: 1, N: 2};", "already has a field",
            "return Array(100001).fill(row);", "past the limit",
            "return {a: 'x'.repeat(17 << 20)};", "16 MiB",
            "return transform(row);", "nested too deeply")
        .forEach(
            (body, reason) ->
                assertThat(run(body, ONE).reasons)
                    .as(body)
                    .singleElement()
                    .asString()
                    .contains(reason));
  }

  @Test
  void aConstHasANewValueInEachRoundOfALoop() {
    String body =
        """
        const all = [];
        for (const n of [1, 2]) { const twice = n * 2; all.push(twice); }
        const {a, b = 'const b'} = {a: `const a${all.length} const c`};
        return {all, a, b, c: /const d/.source, e: row?.x ?? 'none'};
        """;
    assertThat(run(body, ONE).output)
        .containsExactly(
            "{\"all\":[2,4],\"a\":\"const a2 const c\",\"b\":\"const b\",\"c\":\"const d\",\"e\":\"none\"}");
  }

  @Test
  void anObjectMayHaveItsOwnOfWhatAllInherit() {
    String body =
        "let counts = {}; counts.constructor = 1; counts.toString = 2; let e = new Error(); e.name = 'Own'; e.message = 'm'; counts.e = String(e); let Map = 3; var Set = 4; counts.sum = Map + Set; return counts;";
    assertThat(run(body, ONE).output)
        .containsExactly("{\"constructor\":1,\"toString\":2,\"e\":\"Own: m\",\"sum\":7}");
  }

  @Test
  void reachesNoJavaFilesOrNetwork() {
    String body =
        """
        let caught;
        try { decodeURIComponent('%'); } catch (e) { caught = e.javaException ?? e.rhinoException; }
        return {found: ['java', 'Packages', 'JavaImporter', 'getClass', 'load', 'readFile', 'require',
            'fetch', 'XML', 'process'].filter(name => name in globalThis), caught: caught ?? null};
        """;
    assertThat(run(body, ONE).output).containsExactly("{\"found\":[],\"caught\":null}");
  }

  @Test
  void carriesNothingFromRowToRow() {
    String survey =
        """
        let {ownKeys, getPrototypeOf, getOwnPropertyDescriptor, set, defineProperty, setPrototypeOf,
            preventExtensions, deleteProperty} = Reflect;
        let places = new Set([globalThis, constants, (s => s)`a`, [].values(), Function('return this')()]);
        let symbols = ownKeys(Symbol).map(name => Symbol[name]).filter(s => typeof s == 'symbol');
        let spots = [];
        let seen = RegExp.$1 + RegExp.input;
        for (let place of places) {
          if (Object(place) !== place) continue;
          places.add(getPrototypeOf(place));
          seen += Object.isExtensible(place) + (place.kept ? place.name + place : '');
          for (let key of [...ownKeys(place), 'kept', 7, ...symbols.filter(s => s in place)]) {
            spots.push([place, key]);
            try {
              seen += String(key) + typeof place[key] + (place[key] === 'kept') + ';';
              places.add(place[key]);
            } catch (e) {}
          }
        }
        let result = row.n == 2 ? null : {seen};
        /(a)/.test('a');
        for (let i = spots.length - 1; row.n == 2 && i >= 0; i--) {
          let place = spots[i][0], key = spots[i][1];
          if (place !== globalThis) try { %s; } catch (e) {}
        }
        return result;
        """;
    for (String way :
        List.of(
            "place[key] = 'kept'",
            "set(place, key, 'kept')",
            "set({}, key, 'kept', place)",
            "defineProperty(place, key, {value: 'kept'})",
            "place.__defineGetter__(key, () => 'kept')",
            "defineProperty(place, key, {get: () => 'kept'})",
            "deleteProperty(place, key)",
            "defineProperty(new Proxy(place, {}), key, {value: 'kept'})",
            "setPrototypeOf(place, {kept: 1})",
            "preventExtensions(place); place[key] = 'kept'")) {
      Steps steps = Steps.run(step(survey.formatted(way), "time: 30s,"), ONE, TWO, ONE);
      assertThat(steps.output).as("%s %s", way, steps.reasons).hasSize(2);
      List<String> after = new ArrayList<>(List.of(steps.output.get(1).split(";", -1)));
      List<String> before = List.of(steps.output.get(0).split(";", -1));
      int size = after.size();
      before.forEach(after::remove);
      assertThat(after).as(way).isEmpty();
      assertThat(size).as(way).isEqualTo(before.size()).isGreaterThan(3_000);
    }
    String dating =
        "let day = new Date(0); day.setUTCDate(2); Date.prototype.setTime(5); return {day, kept: '' + Date.prototype.getTime()};";
    assertThat(run(dating, ONE).output)
        .containsExactly("{\"day\":\"1970-01-02T00:00:00Z\",\"kept\":\"NaN\"}");
    String counting = "- {op: script, code: 'let n = 0; const transform = row => ({n: ++n});'}";
    assertThat(Steps.run(counting, TWO, TWO).output).containsExactly(ONE, ONE);
  }

  @Test
  void aLoopCostsOnlyItsRow() {
    for (String loop :
        List.of(
            "for (;;) { try { for (;;) {} } catch (e) {} }",
            "/^(a+)+$/.test('a'.repeat(60) + 'b');",
            "Array.prototype.lastIndexOf.call({length: 2 ** 50}, 1);")) {
      Steps steps =
          Steps.run(step("if (row.n == 1) { " + loop + " } return row;", "time: 300ms,"), ONE, TWO);
      assertThat(steps.reasons).containsExactly("the script took longer than its limit of 300ms");
      assertThat(steps.output).containsExactly(TWO);
    }
  }

  @Test
  void hoardingCostsOnlyItsRow() {
    String body =
        "let all = []; while (row.n == 1) all.push(new ArrayBuffer(1 << 22)); return row;";
    Steps steps = Steps.run(step(body, "memory: 64m, time: 30s,"), ONE, TWO);
    assertThat(steps.reasons)
        .containsExactly("the script needed more memory than its limit of 64m");
    assertThat(steps.output).containsExactly(TWO);
  }

  @Test
  void theRowsOfOneRecordOfATopicShareALimit() {
    Steps steps =
        Steps.onTopic(
            step("return Array(50).fill(row);", "") + "\n" + step("for (;;) {}", ""), ONE);
    assertThat(steps.reasons).hasSize(50);
    assertThat(steps.reasons.subList(2, 50))
        .containsOnly("scripts have taken more than the limit of 2s on this record");
  }

  @Test
  void isCheckedWithoutBeingRun() {
    assertThat(
            refusal(
                "- op: script\n  code: |\n    function transform(row) {\n      return row +;\n    }"))
        .startsWith("flow.yaml:7:")
        .contains("this is not valid JavaScript");
    assertThat(refusal("- {op: script, code: 'for (;;) {}'}"))
        .contains("does not define transform");
    assertThat(refusal("- {op: script, code: 'class A {}'}")).contains("scripts have no class");
    assertThat(refusal(step("", "time: 3s,"))).contains("from 1ms to 2s for a row of a topic");
    assertThat(refusal(step("", "memory: 2g,"))).contains("at most 1g");
  }
}
