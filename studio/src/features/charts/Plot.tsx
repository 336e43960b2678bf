import { useEffect, useRef, useState } from "react";
import styles from "./Charts.module.css";
import type { Picture } from "./draw";
import { init } from "./echarts";
import type { Size } from "./kind";
import { tooltipOf } from "./tooltip";

export function Plot({ picture }: { picture: Picture }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const chart = init(place.current, null, picture.size);
    chart.setOption({ ...picture.option, tooltip: tooltipOf(picture) });
    return () => chart.dispose();
  }, [picture]);
  return <div ref={place} role="img" aria-label={picture.title} className={styles.plot} />;
}

/** An element's size, once it has settled and the font that charts measure is there. */
export function useSize() {
  const [element, ref] = useState<HTMLElement | null>(null);
  const [size, setSize] = useState<Size>();
  useEffect(() => {
    if (!element) return;
    let timer: number | undefined;
    const measure = async () => {
      await document.fonts.ready;
      const { clientWidth: width, clientHeight: height } = element;
      setSize((old) =>
        width === 0 || (old?.width === width && old.height === height) ? old : { width, height },
      );
    };
    const observer = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = window.setTimeout(measure, timer === undefined ? 0 : 120);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return [ref, size] as const;
}
