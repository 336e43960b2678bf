import { useMutation } from "@tanstack/react-query";
import { Download, FileCode, FileSpreadsheet, FileText } from "lucide-react";
import { http } from "@/api/client";
import { Button, Menu, MenuItem, MenuLabel, plural, saveFile, toast } from "@/ui";
import { readsTopics } from "./draft/naming";
import { useEditor } from "./session";

const FORMATS = [
  { label: "For a spreadsheet", icon: FileSpreadsheet, csv: false, exact: false },
  { label: "As plain data", icon: FileText, csv: true, exact: false },
  { label: "Unaltered, for programs", icon: FileCode, csv: true, exact: true },
];

const extensionOf = ({ csv }: { csv: boolean }) => (csv ? ".csv" : ".xlsx");

/** Downloads the draft's rows at the step that is looked at. What is only previewed is not in the draft. */
export function DownloadMenu() {
  const { project, name, flow, text, view, position, pending, sheet } = useEditor();
  const download = useMutation({
    mutationFn: async ({ csv, exact }: (typeof FORMATS)[number]) => {
      const { data, response } = await http.POST("/api/projects/{project}/editor/download", {
        params: { path: { project }, query: { csv, exact } },
        body: { ...view, flow: text, steps: position },
        parseAs: "blob",
      });
      saveFile(name + extensionOf({ csv }), data as Blob);
      const rejected = Number(response.headers.get("Refinery-Rejected"));
      const marked = Number(response.headers.get("Refinery-Marked"));
      if (rejected > 0) toast.warning(`The file leaves out ${plural(rejected, "rejected row")}.`);
      if (marked > 0)
        toast.info(`An apostrophe keeps a spreadsheet from taking ${plural(marked, "text")} for a formula.`);
    },
  });
  const sample = view.sample === "rejected" ? "The sample of rejects" : "The sample";
  const rows = readsTopics(flow) ? sample : "All rows";
  return (
    <Menu
      align="end"
      trigger={
        <Button icon={Download} busy={download.isPending} disabled={!sheet?.sample}>
          Download
        </Button>
      }
    >
      <MenuLabel>
        {rows}, after {position < flow.steps.length ? plural(position, "step") : "all steps"}
        {pending && ", without the preview"}
      </MenuLabel>
      {FORMATS.map((format) => (
        <MenuItem
          key={format.label}
          icon={format.icon}
          hint={extensionOf(format)}
          onSelect={() => download.mutate(format)}
        >
          {format.label}
        </MenuItem>
      ))}
    </Menu>
  );
}
