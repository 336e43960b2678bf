import { FileCode, FileImage, FileText, Share } from "lucide-react";
import { Button, Menu, MenuItem, saveFile, toast } from "@/ui";
import { slug } from "../editor/draft/naming";
import { csvOf } from "./csv";
import type { Picture } from "./draw";
import { pngOf, svgOf } from "./exports";

const FORMATS = [
  { label: "Picture", extension: "png", icon: FileImage, make: pngOf },
  { label: "Vector picture", extension: "svg", icon: FileCode, make: svgOf },
  {
    label: "Data",
    extension: "csv",
    icon: FileText,
    make: ({ figures }: Picture) => new Blob([csvOf(figures)], { type: "text/csv" }),
  },
];

export function ExportMenu({ picture }: { picture?: Picture }) {
  async function save({ extension, make }: (typeof FORMATS)[number]) {
    try {
      if (picture) saveFile(`${slug(picture.title)}.${extension}`, await make(picture));
    } catch (error) {
      toast.error((error as Error).message);
    }
  }
  return (
    <Menu
      align="end"
      trigger={
        <Button variant="quiet" icon={Share} disabled={!picture}>
          Export
        </Button>
      }
    >
      {FORMATS.map((format) => (
        <MenuItem
          key={format.extension}
          icon={format.icon}
          hint={`.${format.extension}`}
          onSelect={() => save(format)}
        >
          {format.label}
        </MenuItem>
      ))}
    </Menu>
  );
}
