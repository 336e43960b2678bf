import { ChartNoAxesColumn } from "lucide-react";
import { useEffect, useState } from "react";
import { Empty, ErrorState, Loading, Spinner, useTheme } from "@/ui";
import styles from "./Charts.module.css";
import type { Picture } from "./draw";
import { type Size, Unfit } from "./kind";
import { Plot, useSize } from "./Plot";

export type Painter = (size: Size) => Picture | Promise<Picture>;

/** Draws again whenever the painter, the room or the theme changes. The last picture stays until then. */
export function usePicture(paint: Painter) {
  const [ref, size] = useSize();
  const theme = useTheme();
  const [result, setResult] = useState<{ by: Painter; theme: string; picture?: Picture; error?: Error }>();
  useEffect(() => {
    if (!size) return;
    let wanted = true;
    (async () => paint(size))().then(
      (picture) => wanted && setResult({ by: paint, theme, picture }),
      (error: Error) => wanted && setResult({ by: paint, theme, error }),
    );
    return () => {
      wanted = false;
    };
  }, [paint, size, theme]);
  return {
    ref,
    picture: result?.picture,
    error: result?.error,
    busy: result?.by !== paint || result.theme !== theme,
  };
}

/** Fills its parent with a picture, or with why there is none. */
export function Canvas({ ref, picture, error, busy }: ReturnType<typeof usePicture>) {
  return (
    <div ref={ref} className={styles.canvas} aria-busy={busy}>
      {error instanceof Unfit ? (
        <Empty icon={ChartNoAxesColumn} title="There is nothing to draw yet">
          {error.message}
        </Empty>
      ) : error ? (
        <ErrorState title="The chart could not be drawn" error={error} />
      ) : picture ? (
        <Plot picture={picture} />
      ) : (
        <Loading>Drawing…</Loading>
      )}
      {busy && picture && (
        <span className={styles.busy}>
          <Spinner />
        </span>
      )}
    </div>
  );
}
