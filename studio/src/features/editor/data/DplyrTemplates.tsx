import { snippet } from "@codemirror/autocomplete";
import { EditorView } from "@codemirror/view";
import { LayoutTemplate } from "lucide-react";
import type { RefObject } from "react";
import { api } from "@/api/client";
import { useProject } from "@/shell/project";
import { Button, Menu, MenuItem } from "@/ui";

/** Adds a verb to the end of the pipeline, with blanks that Tab moves through. */
export function DplyrTemplates({ line }: { line: RefObject<HTMLElement | null> }) {
  const templates = api.useQuery(
    "get",
    "/api/projects/{project}/editor/dplyr/templates",
    { params: { path: { project: useProject() } } },
    { staleTime: Infinity },
  );

  function append(code: string) {
    const editor = line.current && EditorView.findFromDOM(line.current);
    if (!editor) return;
    const before = editor.state.doc.toString().trimEnd();
    const pipe = before === "" ? "" : /(%>%|\|>)$/.test(before) ? " " : " %>% ";
    snippet(`${pipe}${code}\${}`)(editor, null, before.length, editor.state.doc.length);
    editor.focus();
  }

  return (
    <Menu align="end" trigger={<Button icon={LayoutTemplate}>Templates</Button>}>
      {templates.data?.map(({ name, help, code }) => (
        <MenuItem key={name} textValue={name} title={help} onSelect={() => append(code)}>
          <code>{code.replace(/\$\{(.*?)}/g, "$1")}</code>
        </MenuItem>
      ))}
    </Menu>
  );
}
