import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  type CompletionContext,
} from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { keymap } from "@codemirror/view";
import { useEffect, useRef, useState } from "react";
import { http, unwrap } from "@/api/client";
import { CodeEditor } from "@/ui/CodeEditor";
import { type Remark, useForms, wordsOf } from "../queries";
import { useEditor } from "../session";

/** Colours only. The server parses. */
const colouring = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^('[^']*'?|"[^"]*"?)/)) return "string";
    if (stream.match(/^\d[\d.]*/)) return "number";
    if (stream.match(/^\w+(?=\()/)) return "keyword";
    if (!stream.match(/^(`[^`]*`?|\w+)/)) stream.next();
    return null;
  },
});

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  problems: Remark[];
  onChange: (value: string) => void;
  onEnter?: () => void;
}

/** An expression, with completion from the columns that reach its step and its faults underlined. */
export function ExpressionInput({ problems, ...rest }: Props) {
  const { project, inputView, pending } = useEditor();
  const aggregates =
    useForms().data?.steps.find(({ op }) => op === pending?.value.op)?.category === "aggregate";
  const view = useRef(inputView);
  useEffect(() => void (view.current = inputView));

  const [extensions] = useState(() => {
    async function complete(context: CompletionContext) {
      if (!context.explicit && !context.matchBefore(/[\p{L}_`$.][\p{L}\d_]*$/u)) return null;
      const body = { view: view.current, expression: context.state.doc.toString(), cursor: context.pos };
      const found = await unwrap(
        http.POST("/api/projects/{project}/editor/completions", {
          params: { path: { project }, query: { aggregates } },
          body,
        }),
      ).catch(() => []);
      const span = found[0]?.span;
      // With a whole name typed, Enter should apply the step rather than complete the name.
      if (!span || (!context.explicit && found[0]?.insert === context.state.sliceDoc(span.start, span.end)))
        return null;
      const options = found.map(({ label, insert, detail, help }) => ({
        label,
        apply: insert,
        detail,
        info: help ?? undefined,
      }));
      return { from: span.start, to: span.end, options, filter: false };
    }
    return [
      colouring,
      closeBrackets(),
      autocompletion({ override: [complete], icons: false }),
      keymap.of([{ key: "Tab", run: acceptCompletion }]),
    ];
  });

  const marks = problems.map((problem) => ({ ...problem.inValue, message: wordsOf(problem) }));
  return <CodeEditor look="line" extensions={extensions} marks={marks} {...rest} />;
}
