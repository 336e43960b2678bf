import { Link, useNavigate, useSearchParams } from "react-router";
import { ErrorState, Loaded, toast } from "@/ui";
import { SampleBar } from "../editor/data/SampleBar";
import { useEditor } from "../editor/session";
import { useSearchWith } from "../profile/ColumnLink";
import styles from "./Charts.module.css";
import { ChartView } from "./ChartView";
import type { Dataset } from "./data";
import { FAMILIES, kindOf } from "./kinds";
import { type ChartSpec, chartsIn, keyOf, newChart, newChartId } from "./spec";
import { useSample } from "./useSample";

export function ChartsTab() {
  const sample = useSample();
  if (sample.error)
    return <ErrorState title="The sample cannot be read" error={sample.error} onRetry={sample.refetch} />;
  return <Loaded query={sample}>{(data) => <Charts data={data} />}</Loaded>;
}

function Charts({ data }: { data: Dataset }) {
  const { extras, setExtra } = useEditor();
  const navigate = useNavigate();
  const searchWith = useSearchWith();
  const asked = useSearchParams()[0].get("chart");
  const saved = chartsIn(extras).flatMap((chart) => {
    const kind = kindOf(chart.spec.type);
    return kind ? [{ ...chart, kind }] : [];
  });
  const open = saved.find(({ id }) => id === asked);

  function create(spec: ChartSpec) {
    const id = newChartId();
    setExtra(keyOf(id), spec);
    void navigate(searchWith("chart", id));
  }

  if (open) {
    const { key, kind, spec } = open;
    const remove = () => {
      setExtra(key, undefined);
      void navigate(searchWith("chart", null), { replace: true });
      toast("The chart is deleted.", { action: { label: "Undo", onClick: () => setExtra(key, spec) } });
    };
    return (
      <ChartView
        key={key}
        kind={kind}
        spec={spec}
        data={data}
        onChange={(next) => setExtra(key, next)}
        onCopy={() => create(spec)}
        onDelete={remove}
      />
    );
  }
  return (
    <>
      <div className={styles.gallery}>
        {saved.length > 0 && (
          <section aria-label="Saved charts">
            <h2>Saved with this flow</h2>
            <div className={styles.saved}>
              {saved.map(({ id, spec, kind }) => (
                <Link key={id} className={styles.tile} to={searchWith("chart", id)}>
                  <kind.icon />
                  <span className="grow">
                    <b className="truncate">{spec.title || kind.label}</b>
                    <small className="truncate">{Object.values(spec.columns).flat().join(", ")}</small>
                  </span>
                </Link>
              ))}
            </div>
          </section>
        )}
        <section aria-label="New chart">
          <h2>New chart</h2>
          <p className="muted">
            A click draws it from the columns that suit it best. All of it can be changed afterwards.
          </p>
          {Object.entries(FAMILIES).map(([family, kinds]) => (
            <div key={family} className={styles.family}>
              <h3>{family}</h3>
              {kinds.map((kind) => (
                <button
                  key={kind.type}
                  type="button"
                  className={styles.tile}
                  onClick={() => create(newChart(kind, data))}
                >
                  <kind.icon />
                  {kind.label}
                </button>
              ))}
            </div>
          ))}
        </section>
      </div>
      <SampleBar />
    </>
  );
}
