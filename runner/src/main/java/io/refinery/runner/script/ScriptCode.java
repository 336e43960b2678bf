package io.refinery.runner.script;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mozilla.javascript.CompilerEnvirons;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.EvaluatorException;
import org.mozilla.javascript.Parser;
import org.mozilla.javascript.ast.AstNode;
import org.mozilla.javascript.ast.AstRoot;
import org.mozilla.javascript.ast.RegExpLiteral;
import org.mozilla.javascript.ast.StringLiteral;
import org.mozilla.javascript.ast.TemplateCharacters;

/** JavaScript that parses and defines {@code transform}. None of it is run to find that out. */
@Written(as = "JavaScript")
final class ScriptCode {
  static final String ENTRY = "transform";
  private static final String CONST = "const";
  private static final String LET = "let  ";
  private static final Pattern DECLARATION =
      Pattern.compile("(?<![\\w$]|\\w\\.)const(?=\\s*[\\[{]|\\s+[\\p{L}_$])");
  private static final Pattern UNSUPPORTED =
      Pattern.compile("\\b(class|async|await|import|export)\\b");

  private final String runnable;

  private ScriptCode(String runnable) {
    this.runnable = runnable;
  }

  /**
   * Rhino gives a {@code const} in a loop the value of the first round for good, so each becomes a
   * {@code let} of the same width.
   */
  static ScriptCode read(Node node) {
    Node.Scalar source = Scalars.scalar(node);
    String written = source.text();
    StringBuilder code = new StringBuilder(DECLARATION.matcher(written).replaceAll(LET));
    try {
      AstRoot root = parse(code.toString());
      root.visit(part -> restoreLiteral(part, written, code));
      if (root.getSymbol(ENTRY) == null) {
        throw new Refusal(
            source.spanOf(0, 1),
            "the script does not define " + ENTRY,
            "write it like: function transform(row) { return row; }");
      }
    } catch (EvaluatorException fault) {
      throw refusal(source, fault);
    } catch (StackOverflowError e) {
      throw new Refusal(source.span(), "the script is nested too deeply", null);
    }
    return new ScriptCode(code.toString());
  }

  String runnable() {
    return runnable;
  }

  private static AstRoot parse(String code) {
    CompilerEnvirons settings = new CompilerEnvirons();
    settings.setLanguageVersion(Context.VERSION_ECMASCRIPT);
    settings.setXmlAvailable(false);
    return new Parser(settings).parse(code, "script", 1);
  }

  private static boolean restoreLiteral(AstNode part, String written, StringBuilder code) {
    if (part instanceof StringLiteral
        || part instanceof RegExpLiteral
        || part instanceof TemplateCharacters) {
      int end = Math.min(written.length(), part.getAbsolutePosition() + part.getLength());
      for (int at = Math.max(0, part.getAbsolutePosition()); at < end; at++) {
        if (written.startsWith(CONST, at)) {
          code.replace(at, at + CONST.length(), CONST);
        }
      }
    }
    return true;
  }

  private static Refusal refusal(Node.Scalar source, EvaluatorException fault) {
    String text = source.text();
    int start = 0;
    for (int line = 1; line < fault.lineNumber() && text.indexOf('\n', start) >= 0; line++) {
      start = text.indexOf('\n', start) + 1;
    }
    int at = Math.max(0, Math.min(text.length() - 1, start + fault.columnNumber() - 1));
    Matcher word = UNSUPPORTED.matcher(text.substring(start).lines().findFirst().orElse(""));
    return new Refusal(
        source.spanOf(at, at + 1),
        "this is not valid JavaScript: " + fault.details(),
        word.find() ? "scripts have no " + word.group() + "; use plain functions" : null);
  }
}
