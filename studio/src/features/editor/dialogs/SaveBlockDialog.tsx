import { useState } from "react";
import { basedOn, http, rawBody, unwrap } from "@/api/client";
import { ActionDialog, Checkbox, Field, Input, toast } from "@/ui";
import { mappingOf } from "../../blocks/definition";
import { replaceSteps } from "../draft/graphEdits";
import { follows } from "../draft/wiring";
import { readYaml, writeYaml } from "../draft/yaml";
import { useForms } from "../queries";
import { useEditor } from "../session";
import { detailOf, titleOfStep } from "../steps/describe";

/** Saves some of the draft's steps as a block of the project, and can put that in their place. */
export function SaveBlockDialog({ steps: given, onClose }: { steps: number[]; onClose: () => void }) {
  const { project, flow, text, view, edit, wiring } = useEditor();
  const forms = useForms().data?.steps ?? [];
  const [ticked, setTicked] = useState(given);
  const [title, setTitle] = useState("");
  const [description, setDescription] = useState("");
  const [replaces, setReplaces] = useState(false);
  const indexes = ticked.toSorted((one, other) => one - other);
  const [first = 0] = indexes;
  const steps = flow.steps.filter((_, index) => ticked.includes(index));
  const adjacent = indexes.every((index, at) => index === first + at && (at === 0 || follows(wiring, index)));
  const name = title
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
  const taken = forms.some(({ op }) => op === name);
  const summary = `${steps.map(titleOfStep).join(", ")}.`;

  async function save() {
    const { text: start } = await unwrap(
      http.POST("/api/projects/{project}/editor/pointing/block", {
        params: { path: { project } },
        body: {
          view: { ...view, flow: text, steps: first, inputs: wiring.steps[first]?.inputs },
          steps: indexes,
        },
      }),
    );
    const keys = mappingOf(readYaml(start));
    const category = forms.find(({ op }) => op === steps[0]?.op)?.category;
    const block = writeYaml({ name, description: description.trim() || summary, category, ...keys });
    const body = rawBody(block, "application/yaml");
    await http.PUT("/api/projects/{project}/blocks/{name}", {
      params: { path: { project, name } },
      ...body,
      headers: { ...body.headers, ...basedOn(undefined) },
    });
    toast.success(`${name} is now under Add a step, in every draft of this project.`);
    if (!replaces || !adjacent) return;
    const columns = Object.entries(mappingOf(keys.inputs)).map(([key, input]) => [
      key,
      mappingOf(input).default,
    ]);
    const use = { op: name, ...Object.fromEntries(columns) };
    edit((old) => replaceSteps(old, first, [use], indexes.length));
  }

  return (
    <ActionDialog
      help="blocks"
      title="Save steps as a block"
      description="A block is one step of your own. Its form asks which columns to work on."
      action="Save the block"
      ready={steps.length > 0 && name !== "" && !taken}
      run={save}
      onClose={onClose}
    >
      <Field label="Name" error={taken ? "a step or a block has this name already" : null}>
        <Input
          value={title}
          placeholder="such as tidy prices"
          onChange={({ target }) => setTitle(target.value)}
        />
      </Field>
      <Field label="What it does">
        <Input
          value={description}
          placeholder={summary}
          onChange={({ target }) => setDescription(target.value)}
        />
      </Field>
      <Field label="Its steps" group>
        {flow.steps.map((step, index) => (
          <Checkbox
            key={index}
            checked={ticked.includes(index)}
            onChange={({ target }) =>
              setTicked(target.checked ? [...ticked, index] : ticked.filter((each) => each !== index))
            }
            label={
              <span className="truncate">
                {index + 1}. {titleOfStep(step)} <span className="muted">{detailOf(step)}</span>
              </span>
            }
          />
        ))}
      </Field>
      {adjacent && (
        <Checkbox
          label="Use the block here in their place"
          checked={replaces}
          onChange={({ target }) => setReplaces(target.checked)}
        />
      )}
    </ActionDialog>
  );
}
