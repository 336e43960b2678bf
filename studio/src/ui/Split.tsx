import type { ReactNode } from "react";

/** Two parts side by side. `columns` is a CSS grid template. */
export const Split = ({ columns, children }: { columns: string; children: ReactNode }) => (
  <div style={{ display: "grid", gridTemplateColumns: columns, gap: 16, alignItems: "start" }}>
    {children}
  </div>
);
