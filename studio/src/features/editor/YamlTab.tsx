import { yaml } from "@codemirror/lang-yaml";
import { lineNumbers } from "@codemirror/view";
import { useMemo } from "react";
import { Notice, sentence } from "@/ui";
import { CodeEditor } from "@/ui/CodeEditor";
import styles from "./Editor.module.css";
import { wordsOf } from "./queries";
import { useEditor } from "./session";
import { SidePanel } from "./SidePanel";

const EXTENSIONS = [yaml(), lineNumbers()];

export function YamlTab() {
  const { text, store, sheet, pending } = useEditor();
  const checkedText = sheet?.view.flow;
  const marks = useMemo(
    () =>
      checkedText === text
        ? sheet?.problems.map((problem) => ({ ...problem.inText, message: wordsOf(problem) }))
        : undefined,
    [sheet, checkedText, text],
  );
  const lineOf = (offset: number) => checkedText?.slice(0, offset).split("\n").length;
  return (
    <div className={styles.yaml}>
      <CodeEditor
        label="The flow as YAML"
        look="page"
        value={text}
        onChange={(next) => store.setText(next, true)}
        extensions={EXTENSIONS}
        marks={marks}
      />
      {!pending && (
        <SidePanel title="Check">
          {sheet?.problems.length === 0 && <Notice tone="valid">The flow fits its sample.</Notice>}
          {[...(sheet?.problems ?? []), ...(sheet?.notes ?? [])].map((remark, index) => (
            <Notice key={index} tone={index < (sheet?.problems.length ?? 0) ? "invalid" : "neutral"}>
              <strong>Line {lineOf(remark.inText.start)}.</strong> {sentence(wordsOf(remark))}
            </Notice>
          ))}
          <p className="muted">
            This text is the draft itself. Comments stay when you edit it in the other views.
          </p>
        </SidePanel>
      )}
    </div>
  );
}
