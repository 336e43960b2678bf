import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder as hint, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import clsx from "clsx";
import { useEffect, useEffectEvent, useRef } from "react";
import styles from "./CodeEditor.module.css";

export interface Mark {
  start: number;
  end: number;
  message: string;
}

interface Props {
  label: string;
  /** A line takes Enter for done, a box grows with its text, and a page fills its place. */
  look: "line" | "box" | "page";
  value: string;
  onChange: (value: string) => void;
  onEnter?: () => void;
  placeholder?: string;
  /** Read once, when the editor appears. */
  extensions?: Extension;
  /** Faults to underline. While this is undefined, the last ones stay. */
  marks?: Mark[];
}

const fromOutside = Annotation.define<boolean>();

const undoable = new Compartment();
// With nothing of its own to undo, the editor leaves the keys to the page.
const undoKeys = historyKeymap.map((binding) => ({ ...binding, preventDefault: false }));

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--code-text)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: [tags.keyword, tags.function(tags.variableName)], color: "var(--code-word)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--muted)" },
]);

const theme = EditorView.theme({
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--muted)" },
  ".cm-tooltip": {
    border: "1px solid var(--border)",
    borderRadius: "var(--radius)",
    background: "var(--raised)",
    boxShadow: "var(--shadow)",
    pointerEvents: "auto",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    padding: "4px",
    font: "12px/22px var(--mono)",
    maxHeight: "16em",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
    padding: "0 6px",
    borderRadius: "4px",
    lineHeight: "22px",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-soft)", color: "var(--text)" },
  ".cm-completionDetail": { marginLeft: "1em", color: "var(--muted)", fontStyle: "normal" },
});

export function CodeEditor({ label, look, value, onChange, onEnter, placeholder, extensions, marks }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const entered = useEffectEvent(() => {
    onEnter?.();
    return look === "line";
  });

  const create = useEffectEvent(
    (parent: HTMLElement) =>
      new EditorView({
        parent,
        doc: value,
        extensions: [
          extensions ?? [],
          undoable.of(history()),
          keymap.of([{ key: "Enter", run: () => entered() }, ...defaultKeymap, ...undoKeys]),
          syntaxHighlighting(colours),
          theme,
          tooltips({ parent: parent.closest<HTMLElement>("[role=dialog], main") ?? undefined }),
          placeholder ? hint(placeholder) : [],
          EditorView.lineWrapping,
          EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
          EditorView.updateListener.of(({ docChanged, transactions, state }) => {
            if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
              changed(state.doc.toString());
          }),
        ],
      }),
  );

  useEffect(() => {
    const view = host.current && create(host.current);
    editor.current = view;
    return () => view?.destroy();
  }, []);

  useEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === value) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: fromOutside.of(true),
      effects: undoable.reconfigure([]),
    });
    // What was typed before is no longer this text's past.
    view.dispatch({ effects: undoable.reconfigure(history()) });
  }, [value]);

  const marked = JSON.stringify(marks);
  useEffect(() => {
    const view = editor.current;
    if (!view || marked === undefined) return;
    const within = (offset: number) => Math.min(offset, view.state.doc.length);
    const found = (JSON.parse(marked) as Mark[]).map(({ start, end, message }) => ({
      from: within(start),
      to: within(end),
      message,
      severity: "error" as const,
    }));
    view.dispatch(setDiagnostics(view.state, found));
  }, [marked]);

  return <div ref={host} className={clsx(styles.editor, styles[look])} />;
}
