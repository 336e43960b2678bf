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
import { useSurroundings } from "./surroundings";

/** Colours only. The server parses. */
export const colouring = StreamLanguage.define({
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
  /** Read once, when the input appears. */
  language?: "expression" | "dplyr";
  look?: "line" | "box";
  placeholder?: string;
  problems: Remark[];
  onChange: (value: string) => void;
  onEnter?: () => void;
}

/** An expression or a dplyr pipeline, with completion for its step and its faults underlined. */
export function ExpressionInput({ problems, language = "expression", look = "line", ...rest }: Props) {
  const { project, inputView, pending } = useSurroundings();
  const aggregates =
    useForms().data?.steps.find(({ op }) => op === pending?.value.op)?.category === "aggregate";
  const view = useRef(inputView);
  useEffect(() => void (view.current = inputView));

  const [extensions] = useState(() => {
    async function complete(context: CompletionContext) {
      if (!context.explicit && !context.matchBefore(/[\p{L}_`$.][\p{L}\d_]*$/u)) return null;
      const body = { view: view.current, expression: context.state.doc.toString(), cursor: context.pos };
      const found = await unwrap(
        language === "dplyr"
          ? http.POST("/api/projects/{project}/editor/dplyr/completions", {
              params: { path: { project } },
              body,
            })
          : http.POST("/api/projects/{project}/editor/completions", {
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
  return <CodeEditor look={look} extensions={extensions} marks={marks} {...rest} />;
}
