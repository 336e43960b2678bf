import { ErrorState, Loaded, plural, Segments, Spinner } from "@/ui";
import { SampleBar } from "../editor/data/SampleBar";
import { useEditor } from "../editor/session";
import styles from "./Profile.module.css";
import { ProfileView } from "./ProfileView";
import { useSampleProfile, useScopeWords } from "./sample";
import { useChoice } from "./useChoice";

const SIDES = [
  { value: "after", label: "After the steps" },
  { value: "before", label: "Source" },
  { value: "both", label: "Before and after" },
] as const;

export function SampleProfileTab() {
  const { flow, add, view, sheet } = useEditor();
  const profile = useSampleProfile();
  const scope = useScopeWords();
  const [side, setSide] = useChoice(
    "side",
    SIDES.map(({ value }) => value),
  );
  // The server holds all rows of a small result, but only the first of its source.
  const held = profile.data?.before.rows;
  const isSourceCut = view.sample === "all" && held !== undefined && held < (sheet?.sample?.records ?? 0);
  return (
    <>
      <div className={styles.scroller}>
        <div className={styles.profile}>
          <div className="row">
            <Segments label="Which rows" value={side} options={SIDES} onChange={setSide} />
            {side !== "before" && <span className="muted">{scope}</span>}
            {side !== "after" && isSourceCut && (
              <span className="muted">The source’s figures are of its first {plural(held, "row")}</span>
            )}
            {profile.isPlaceholderData && <Spinner />}
          </div>
          {profile.error ? (
            <ErrorState
              title="The sample cannot be profiled"
              error={profile.error}
              onRetry={profile.refetch}
            />
          ) : (
            <Loaded query={profile}>
              {({ before, after, checks }) => (
                <ProfileView
                  report={side === "before" ? before : after}
                  before={side === "both" ? before : undefined}
                  checking={{ checks: side === "before" ? [] : checks, steps: flow.steps, onAdd: add }}
                  advice="Take another sample, or look at the data before the step that takes them all out."
                />
              )}
            </Loaded>
          )}
        </div>
      </div>
      <SampleBar />
    </>
  );
}
