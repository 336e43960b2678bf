import { Handle, Position } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import { formatCount } from "@/ui";
import styles from "./Block.module.css";
import { type Block, routeOf } from "./graph";
import { KINDS } from "./kinds";
import { ROUTE_HEIGHT, SIZE } from "./layout";

/** What a block says. A problem takes the place of its details. */
export function BlockBody({
  block,
  problem,
  rejected,
}: {
  block: Block;
  problem?: string;
  rejected: number;
}) {
  const { id, part, kind, index, title, isNew, value, name, outlets } = block;
  const words = problem ?? block.detail;
  const disabled = part === "steps" && value.disabled === true;
  const Icon = problem ? CircleAlert : KINDS[kind].icon;
  return (
    <>
      <span className={styles.kind}>
        <Icon />
        {part !== "dataset" && (
          <span className="grow truncate">
            {part === "steps" && !isNew && `${index + 1} · `}
            {disabled ? "disabled" : kind}
            {part === "source" && name !== "source" && ` · ${name}`}
          </span>
        )}
        {rejected > 0 && <span className={styles.rejected}>{formatCount(rejected)} rejected</span>}
      </span>
      <strong className="truncate" title={title}>
        {title}
      </strong>
      <span id={`${id}-words`} className={styles.detail} title={words}>
        {words}
      </span>
      {outlets
        .filter((outlet) => outlet !== name)
        .map((outlet) => (
          <span key={outlet} className={styles.route}>
            {routeOf(block, outlet)}
          </span>
        ))}
    </>
  );
}

/** Where links meet a block. */
export function Handles({ block, fixed = false }: { block: Block; fixed?: boolean }) {
  const { part, name, outlets } = block;
  const topOf = (outlet: string, at: number) =>
    outlet === name ? undefined : SIZE.height - 9 + (at + 0.5) * ROUTE_HEIGHT;
  return (
    <>
      {(part === "steps" || part === "targets") && (
        <Handle id="rows" type="target" position={Position.Left} isConnectable={!fixed} />
      )}
      {part === "steps" && (
        <Handle
          id="aside"
          type="target"
          position={Position.Top}
          isConnectable={false}
          className={styles.side}
        />
      )}
      {outlets.map((outlet, at) => (
        <Handle
          key={at}
          id={String(at)}
          type="source"
          position={part === "dataset" ? Position.Bottom : Position.Right}
          isConnectable={!fixed}
          title={routeOf(block, outlet) || undefined}
          style={{ top: topOf(outlet, at) }}
        />
      ))}
    </>
  );
}
