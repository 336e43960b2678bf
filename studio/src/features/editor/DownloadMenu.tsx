import { useMutation } from "@tanstack/react-query";
import { Download, FileSpreadsheet, FileText } from "lucide-react";
import { http } from "@/api/client";
import { Button, Menu, MenuItem, MenuLabel, plural, saveFile, toast } from "@/ui";
import { isStream } from "./draft/naming";
import { useEditor } from "./session";

export function DownloadMenu() {
  const { project, name, flow, view, sheet } = useEditor();
  const download = useMutation({
    mutationFn: async (extension: "csv" | "xlsx") => {
      const params = { path: { project }, query: { csv: extension === "csv" } };
      const { data, response } = await http.POST("/api/projects/{project}/editor/download", {
        params,
        body: view,
        parseAs: "blob",
      });
      saveFile(`${name}.${extension}`, data as Blob);
      const rejected = Number(response.headers.get("Refinery-Rejected"));
      if (rejected > 0) toast.warning(`The file leaves out ${plural(rejected, "rejected row")}.`);
    },
  });
  const rows = isStream(flow.source) ? "The sample" : "All rows";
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
        {view.steps < flow.steps.length
          ? `${rows}, after ${plural(view.steps, "step")}`
          : `${rows}, after all steps`}
      </MenuLabel>
      <MenuItem icon={FileSpreadsheet} hint=".xlsx" onSelect={() => download.mutate("xlsx")}>
        For a spreadsheet
      </MenuItem>
      <MenuItem icon={FileText} hint=".csv" onSelect={() => download.mutate("csv")}>
        As plain data
      </MenuItem>
    </Menu>
  );
}
