import { useQuery } from "@tanstack/react-query";
import type { PropsWithChildren } from "react";
import { http, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import { Button, Field, Notice, Select, sentence, useDebounced } from "@/ui";
import type { Mapping } from "../draft/flow";
import { previewOf, SourcePreview } from "../SourcePreview";
import styles from "./FileReading.module.css";

interface Props {
  source: Mapping;
  /** Takes the options to add to the source's. */
  onChoose: (options: Mapping) => void;
}

const SCRIPTS: Record<string, string> = {
  "UTF-8": "Unicode",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1254": "Turkish",
  "windows-1257": "Baltic",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "x-MacRoman": "Old Mac",
  IBM850: "DOS",
  Shift_JIS: "Japanese",
  GB18030: "Simplified Chinese",
  Big5: "Traditional Chinese",
  "EUC-KR": "Korean",
};

const named = (encoding: string) => (SCRIPTS[encoding] ? `${SCRIPTS[encoding]} (${encoding})` : encoding);

/**
 * A file's encoding with a taste of the others, and both layouts where the server cannot tell.
 * The children are for a file that leaves no doubt.
 */
export function FileReading({ source, onChoose, children }: PropsWithChildren<Props>) {
  const project = useProject();
  const settled = useDebounced(JSON.stringify(source), 300);
  const asked: Mapping = JSON.parse(settled);
  const { data } = useQuery({
    queryKey: ["reading", project, settled],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/reading", {
          params: { path: { project } },
          body: { view: previewOf(asked) },
          signal,
        }),
      ),
    // The encodings stay in place while the same file is read in another way.
    placeholderData: (last, query) =>
      last && JSON.parse(String(query?.queryKey[2])).file === asked.file
        ? { ...last, choices: [] }
        : undefined,
    enabled: Boolean(asked.file),
    refetchOnWindowFocus: false,
    retry: false,
    meta: { inline: true },
  });
  return (
    <>
      {data && data.spellings.length > 0 ? (
        <Field label="Read as" help="Choose the line in which the words look right.">
          <Select
            value={source.encoding === undefined ? "" : (data.encoding ?? "")}
            onChange={({ target }) => onChoose({ encoding: target.value || undefined })}
          >
            <option value="">
              Found from the file
              {source.encoding === undefined && data.encoding ? `: ${named(data.encoding)}` : ""}
            </option>
            {data.spellings.map(({ encoding, text }) => (
              <option key={encoding} value={encoding}>
                {text} — {named(encoding)}
              </option>
            ))}
            {data.encoding && !data.spellings.some(({ encoding }) => encoding === data.encoding) && (
              <option value={data.encoding}>{named(data.encoding)}</option>
            )}
          </Select>
        </Field>
      ) : (
        data?.encoding && <p className={styles.encoding}>Read as {data.encoding}.</p>
      )}
      {data?.choices.length ? (
        <Choices source={asked} choices={data.choices} onChoose={onChoose} />
      ) : (
        children
      )}
    </>
  );
}

function Choices({ source, choices, onChoose }: Props & { choices: Schemas["FileChoice"][] }) {
  return (
    <>
      <Notice help="reading" tone="accent">
        This file can be read in two ways. Choose the one that looks right.
      </Notice>
      <div className={styles.choices}>
        {choices.map(({ reading, options }) => (
          <section key={options} aria-label={sentence(reading)} className={styles.choice}>
            <div className={styles.words}>
              <span className="grow">{sentence(reading)}</span>
              <Button onClick={() => onChoose(JSON.parse(options))}>Read it this way</Button>
            </div>
            <div className={styles.preview}>
              <SourcePreview source={{ ...source, ...JSON.parse(options) }} />
            </div>
          </section>
        ))}
      </div>
    </>
  );
}
