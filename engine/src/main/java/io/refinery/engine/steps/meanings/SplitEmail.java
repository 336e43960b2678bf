package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.meanings.Email;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.steps.meanings.PartColumns.Part;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.util.List;

@Step(
    op = "split_email",
    plain = "Takes the user and the domain from e-mail addresses.",
    words = "email domain, mail",
    category = Category.MEANINGS,
    help =
        "Adds the user and the domain of an e-mail address as columns. The domain is in lower case.",
    suggestedFor = "email",
    examples =
        @Example(
            step = "{op: split_email, column: to}",
            input = {"{\"to\":\"Zoe@Example.org\"}", "{\"to\":\"Zoe\"}"},
            output =
                "{\"to\":\"Zoe@Example.org\",\"to_user\":\"Zoe\",\"to_domain\":\"example.org\"}",
            rejects = "\"Zoe\" is not an e-mail address"))
record SplitEmail(@Inline PartColumns columns) implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    return columns.split(scope, List.of(Part.text("user"), Part.text("domain")), SplitEmail::parts);
  }

  private static Object parts(String text) {
    int at = text.indexOf('@');
    return Email.isAddress(text)
        ? List.of(text.substring(0, at), Text.lower(text.substring(at + 1)))
        : Failure.of(text, "is not an e-mail address");
  }
}
