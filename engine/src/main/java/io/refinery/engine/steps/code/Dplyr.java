package io.refinery.engine.steps.code;

import io.refinery.contracts.declaration.Param;
import io.refinery.engine.dplyr.Pipeline;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Composite;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;

@Step(
    op = "dplyr",
    plain = "Runs commands of R's dplyr.",
    words = "r, tidyverse, pipeline",
    category = Category.CODE,
    help =
        "Runs a pipeline of dplyr verbs, without R and by R's rules for NA, rounding and the order of groups. Verbs that need the whole input are refused on a topic.",
    examples = {
      @Example(
          step = "{op: dplyr, code: 'filter(qty > 1) %>% mutate(each = round(total / qty))'}",
          input = {"{\"qty\":2,\"total\":5}", "{\"qty\":null,\"total\":3}"},
          output = "{\"qty\":2,\"total\":5,\"each\":2.0}"),
      @Example(
          step = "{op: dplyr, code: 'group_by(city) |> summarise(n = n(), qty = sum(qty))'}",
          input = {
            "{\"city\":\"Rome\",\"qty\":1}",
            "{\"city\":\"Oslo\",\"qty\":2}",
            "{\"city\":\"Rome\",\"qty\":null}"
          },
          output = {
            "{\"city\":\"Oslo\",\"n\":1,\"qty\":2}",
            "{\"city\":\"Rome\",\"n\":2,\"qty\":null}"
          })
    })
record Dplyr(@Param("The verbs, joined by %>% or |>.") Pipeline code) implements Composite {
  @Override
  public void expand(Scope scope, Parts parts) {
    code.expand(scope, parts::add);
  }
}
