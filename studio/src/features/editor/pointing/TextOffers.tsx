import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus } from "lucide-react";
import { http, type Schemas, unwrap } from "@/api/client";
import { IconButton, isSecondClick, Loaded, plural } from "@/ui";
import panel from "../data/ColumnPanel.module.css";
import type { Mapping } from "../draft/flow";
import { CellText } from "../grid/CellText";
import { useEditor } from "../session";
import styles from "./Pointing.module.css";

const KINDS = { extract: "Extract", split: "Split", replace: "Replace", remove: "Remove", filter: "Filter" };

/** What can be done with the text that is selected in a cell. A click previews it in the grid. */
export function TextOffers(selected: { column: string; text: string; start: number; end: number }) {
  const { project, inputView } = useEditor();
  const body = { view: inputView, ...selected };
  const offers = useQuery({
    queryKey: ["get", "text offers", project, body],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/pointing/selection", {
          params: { path: { project } },
          body,
          signal,
        }),
      ),
    gcTime: 0,
  });
  return (
    <Loaded query={offers}>
      {(all) =>
        Object.entries(KINDS).map(([kind, heading]) => {
          const members = all.filter((offer) => offer.kind === kind);
          return (
            members.length > 0 && (
              <section key={kind} className={panel.section}>
                <h3>{heading}</h3>
                <ul className={panel.suggestions} aria-label={heading}>
                  {members.map((offer) => (
                    <Offer key={offer.title} {...offer} />
                  ))}
                </ul>
              </section>
            )
          );
        })
      }
    </Loaded>
  );
}

function Offer({ kind, title, affected, rejected, examples, ...offer }: Schemas["TextOffer"]) {
  const { pending, stage, propose, add } = useEditor();
  const steps = offer.steps as Mapping[];
  const [first = {}] = steps;
  const needsForm = kind === "replace";
  return (
    <li>
      <button
        className={`grow ${styles.offer}`}
        aria-pressed={pending?.value === first}
        onClick={() => (needsForm ? propose(first) : stage(steps))}
      >
        <strong>{title}</strong>
        {examples.map(({ before, after }) => (
          <span key={before} className={styles.example}>
            <span className="truncate">{before}</span>→
            <span className="truncate">
              {after.map((text, index) => (
                <i key={index}>{text === null ? "missing" : <CellText text={text} />}</i>
              ))}
            </span>
          </span>
        ))}
        <span className="muted">
          {kind === "filter" ? "Takes out" : "In"} {plural(affected, "row")}
          {rejected > 0 && `; rejects ${plural(rejected, "row")}`}
        </span>
      </button>
      {!needsForm && (
        <div>
          <IconButton
            icon={Plus}
            label={`Apply at once: ${title}`}
            onClick={() => isSecondClick() || add(steps)}
          />
          {steps.length === 1 && (
            <IconButton icon={Pencil} label={`Edit: ${title}`} onClick={() => propose(first)} />
          )}
        </div>
      )}
    </li>
  );
}
