import { yaml } from "@codemirror/lang-yaml";
import { lineNumbers } from "@codemirror/view";
import { useMutation } from "@tanstack/react-query";
import { FileQuestion } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { Link, useBlocker, useNavigate, useParams } from "react-router";
import { basedOn, http, rawBody, type Schemas, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import {
  Badge,
  Button,
  ConfirmDialog,
  Empty,
  formatAgo,
  LinkButton,
  Loaded,
  Notice,
  Segments,
  sentence,
  toast,
  useDebounced,
} from "@/ui";
import { CodeEditor } from "@/ui/CodeEditor";
import { textOf } from "../editor/draft/flow";
import { editYaml } from "../editor/draft/yaml";
import { wordsOf } from "../editor/queries";
import { BlockForm } from "./BlockForm";
import styles from "./Blocks.module.css";
import { type Definition, type Fault, pathAt, readDefinition, STARTER, writeDefinition } from "./definition";
import { useBlocks, useCheck } from "./queries";
import { NEW } from "./routes";
import { Trial } from "./Trial";
import { Uses } from "./Uses";

const YAML = [yaml(), lineNumbers()];
const SETTLES_AFTER = 300;
const VIEWS = [
  { value: "form", label: "Form" },
  { value: "yaml", label: "YAML" },
] as const;

export function BlockPage() {
  const project = useProject();
  const name = useParams().block;
  return (
    <Loaded query={useBlocks()}>
      {(blocks) => {
        const saved = blocks.find((block) => block.name === name);
        if (saved || name === NEW) return <BlockEditor key={`${project}/${name}`} saved={saved} />;
        return (
          <Empty
            icon={FileQuestion}
            title={`There is no block called ${name}`}
            action={<LinkButton to={pathIn(project, "blocks")}>See all blocks</LinkButton>}
          />
        );
      }}
    </Loaded>
  );
}

function BlockEditor({ saved }: { saved?: Schemas["BlockReport"] }) {
  const project = useProject();
  const navigate = useNavigate();
  const blocks = useBlocks();
  /** The text as it was opened or last saved here. */
  const [clean, setClean] = useState(saved?.text ?? STARTER);
  const [typed, setTyped] = useState(clean);
  const [filled, setFilled] = useState<Definition | null>(null);
  const [view, setView] = useState<"form" | "yaml">("form");
  const [tried, setTried] = useState(false);
  const definition = useMemo(() => filled ?? readDefinition(typed), [filled, typed]);
  const { text, faults: unwritable } = useMemo(
    () => (filled ? writeDefinition(typed, filled) : { text: typed, faults: [] }),
    [filled, typed],
  );
  const name = saved?.name ?? textOf(definition?.plain.name);

  // A block can be tried before it has a name.
  const named =
    view === "form" && definition && !name
      ? editYaml(text, { ...readDefinition(text)?.plain, name: "new_block" })
      : text;
  const check = useCheck(useDebounced(named, SETTLES_AFTER));
  const problems = check.data?.problems ?? [];
  const missing = ["name", "description"].filter(
    (key) => definition && !textOf(definition.plain[key]).trim(),
  );
  const faults: Fault[] = [
    ...missing.filter(() => tried).map((key) => ({ path: [key], message: `a block needs a ${key}` })),
    ...unwritable,
    ...problems.map((problem) => ({
      path: problem.position ? pathAt(check.data?.text ?? "", problem.position.start) : [],
      message: wordsOf(problem),
    })),
  ];

  const saving = useMutation({
    mutationFn: async (body: string) => {
      const params = { path: { project, name }, query: { replace: saved !== undefined } };
      await unwrap(
        http.PUT("/api/projects/{project}/blocks/{name}", {
          params,
          ...rawBody(body, "application/yaml", saved && basedOn(saved)),
        }),
      );
      const latest = (await blocks.refetch()).data?.find((block) => block.name === name);
      setClean(body);
      toast.success(`The block ${name} is saved${latest ? ` as version ${latest.version}` : ""}`);
      if (!saved) await navigate(pathIn(project, "blocks", name), { replace: true, state: "saved" });
    },
  });

  function save() {
    setTried(true);
    if (missing.length > 0) toast.error(`Give the block a ${missing.join(" and a ")} first.`);
    else if (unwritable[0]) toast.error(sentence(unwritable[0].message));
    else saving.mutate(text);
  }

  function show(next: typeof view) {
    if (unwritable[0]) return void toast.error(sentence(unwritable[0].message));
    setTyped(text);
    setFilled(null);
    setView(next);
  }

  const changed = text !== clean || unwritable.length > 0;
  const marks =
    check.data?.text === text
      ? problems.flatMap((each) => (each.position ? [{ ...each.position, message: wordsOf(each) }] : []))
      : undefined;
  return (
    <>
      <title>{`${saved?.name ?? "New block"} · Refinery`}</title>
      <div className={styles.header}>
        <Link to={pathIn(project, "blocks")}>All blocks</Link>
        <span className="muted">/</span>
        <h1 className="truncate">{saved?.name ?? "New block"}</h1>
        {saved && <Badge>Version {saved.version}</Badge>}
        <span role="status" className="grow muted">
          {changed ? "Not saved" : saved && `Saved ${formatAgo(saved.saved)}`}
        </span>
        <Segments label="Views of the block" value={view} options={VIEWS} onChange={show} />
        <Button variant="primary" disabled={saved && !changed} busy={saving.isPending} onClick={save}>
          {saved && changed ? `Save as version ${saved.version + 1}` : "Save"}
        </Button>
      </div>
      <div className={styles.body}>
        <div className={styles.definition}>
          {saved && saved.text !== clean && !saving.isPending && (
            <div className={styles.section}>
              <Notice tone="changed" action={<Button onClick={() => location.reload()}>Load it</Button>}>
                Version {saved.version} was saved elsewhere after you opened this one. Saving would replace
                it.
              </Notice>
            </div>
          )}
          {view === "form" && definition ? (
            <BlockForm
              definition={definition}
              onChange={setFilled}
              faults={faults}
              isSaved={saved !== undefined}
            />
          ) : view === "form" ? (
            <Empty
              icon={FileQuestion}
              title="The block's text cannot be read"
              action={<Button onClick={() => show("yaml")}>Mend it in the YAML</Button>}
            />
          ) : (
            <CodeEditor
              label="The block as YAML"
              look="page"
              value={typed}
              onChange={setTyped}
              extensions={YAML}
              marks={marks}
            />
          )}
        </div>
        <div className={styles.beside}>
          {saved && <Uses block={saved} />}
          <Trial
            checked={check.data}
            fault={check.error?.message ?? (unwritable[0]?.message || (problems[0] && wordsOf(problems[0])))}
          />
        </div>
      </div>
      {changed && <LeavingGuard />}
    </>
  );
}

/** Unlike a draft, a block does not save itself, since each save is a version. */
function LeavingGuard() {
  const blocker = useBlocker(({ nextLocation }) => nextLocation.state !== "saved");
  useEffect(() => {
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);
  if (blocker.state !== "blocked") return null;
  return (
    <ConfirmDialog
      title="Leave without saving?"
      description="Your changes to this block will be lost."
      action="Leave"
      onConfirm={blocker.proceed}
      onClose={blocker.reset}
    />
  );
}
