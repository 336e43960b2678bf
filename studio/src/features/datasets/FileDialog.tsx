import { useState } from "react";
import { useNavigate } from "react-router";
import { http, rawBody, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { ActionDialog, announce, Field, FileDrop, Input, useDebounced, useConsent } from "@/ui";
import { SourcePreview } from "../editor";
import type { Mapping } from "../editor/draft/flow";
import { slug, stemOf } from "../editor/draft/naming";
import { writeYaml } from "../editor/draft/yaml";
import { FileReading } from "../editor/forms/FileReading";
import { FILE_FORMATS, useUpload } from "../editor/forms/SourcePicker";
import styles from "./Datasets.module.css";
import { FormatFields } from "./FormatFields";
import { requireFree, useReplaced } from "./loading";

/** A file, and the copy in the workspace that its preview reads. */
export interface Upload {
  file: File;
  source: Mapping;
}

interface Props {
  /** Without one, the file becomes a new dataset. */
  into?: { name: string; how: "replace" | "add"; options?: Mapping };
  upload?: Upload;
  onClose: () => void;
}

const WORDS = {
  create: [
    "New dataset",
    "Create",
    "Check that the rows look right. If they do not, say how the file is read.",
  ],
  replace: ["Replace the rows of", "Replace", "Flows switch to the new rows in one step. You can roll back."],
  add: ["Add rows to", "Add", "The file may lack some of the dataset's columns, but not bring new ones."],
} as const;

/** What cuts lines off one file would cut rows off the next. */
const lasting = ({ skip, footer, range, ...others }: Mapping): Mapping => others;

export function DatasetDrop({ label, onUpload }: { label: string; onUpload: (upload: Upload) => void }) {
  const uploading = useUpload();
  return (
    <FileDrop
      label={label}
      hint={FILE_FORMATS}
      busy={uploading.isPending}
      onFile={(file) => uploading.mutate(file, { onSuccess: (source) => onUpload({ file, source }) })}
    />
  );
}

export function FileDialog({ into, upload: given, onClose }: Props) {
  const project = useProject();
  const navigate = useNavigate();
  const [upload, setUpload] = useState(given);
  const [typed, setTyped] = useState(slug(stemOf(given?.file.name ?? "")));
  const [options, setOptions] = useState<Mapping>(lasting(into?.options ?? {}));
  const consent = useConsent();
  const replaced = useReplaced(into?.name);
  const settled = useDebounced(options, 300);
  const name = into?.name ?? typed.trim();
  const [title, action, description] = WORDS[into?.how ?? "create"];

  async function load({ file }: Upload, force: boolean, headers: Record<string, string>) {
    if (!into) await requireFree(name);
    const path = { name };
    // The server keeps the types of those columns that the new file still has.
    const { columns, ...shown } = options;
    const chosen = into?.options?.types ? { ...shown, types: shown.types ?? "lock_typed" } : shown;
    const query = { file: file.name, options: writeYaml(chosen) };
    return unwrap(
      into?.how === "add"
        ? http.POST("/api/datasets/{name}/rows", { params: { path, query }, ...rawBody(file) })
        : http.PUT("/api/datasets/{name}", {
            params: { path, query: into ? { ...query, force } : { ...query, project } },
            ...rawBody(file, undefined, headers),
          }),
    );
  }

  function close() {
    onClose();
    if (upload) {
      const params = { path: { project }, query: { path: String(upload.source.file) } };
      // A copy that stays behind does no harm.
      http.DELETE("/api/projects/{project}/files", { params }).catch(() => undefined);
    }
  }

  return (
    <ActionDialog
      title={into ? `${title} ${name}` : title}
      description={description}
      size={upload ? "large" : "small"}
      action={action}
      ready={upload !== undefined && name !== ""}
      about={replaced}
      run={(headers) => consent.attempt((force) => load(upload as Upload, force, headers))}
      onDone={(verdict) => {
        announce(verdict);
        if (!into) void navigate(pathIn(project, "datasets", name));
      }}
      onClose={close}
    >
      {consent.box}
      {upload ? (
        <>
          <div className={styles.format}>
            {!into && (
              <Field label="Name">
                <Input value={typed} onChange={({ target }) => setTyped(target.value)} />
              </Field>
            )}
            <FormatFields file={upload.file.name} value={options} onChange={setOptions} />
          </div>
          <FileReading
            source={{ ...upload.source, ...options }}
            onChoose={(chosen) => setOptions({ ...options, ...chosen })}
          >
            <div className={styles.preview} style={{ height: 380 }}>
              <SourcePreview source={{ ...upload.source, ...settled }} noted />
            </div>
          </FileReading>
        </>
      ) : (
        <DatasetDrop label="Drop a file here, or click to choose one" onUpload={setUpload} />
      )}
    </ActionDialog>
  );
}
