import { agnes, type Cluster } from "ml-hclust";

export type Linkage = "average" | "complete" | "single";

/** A cluster in a dendrogram: where it lies along the leaves, and the distance at which it formed. */
export interface Branch {
  position: number;
  height: number;
  leaves: number[];
}

export interface Merge extends Branch {
  parts: Branch[];
}

/** Clusters by a matrix of distances. The leaves are in an order in which no branches cross. */
export function cluster(distances: number[][], linkage: Linkage): { leaves: number[]; merges: Merge[] } {
  const merges: Merge[] = [];
  let next = 0;
  function place({ isLeaf, index, children, height }: Cluster): Branch {
    if (isLeaf) return { position: next++, height: 0, leaves: [index] };
    const parts = children.map(place);
    const position = parts.reduce((sum, part) => sum + part.position, 0) / parts.length;
    const merge = { position, height, parts, leaves: parts.flatMap(({ leaves }) => leaves) };
    merges.push(merge);
    return merge;
  }
  const { leaves } = place(agnes(distances, { method: linkage, isDistanceMatrix: true }));
  return { leaves, merges: merges.sort((a, b) => a.height - b.height) };
}

export function squaredDistance(one: number[], other: number[]): number {
  return one.reduce((sum, value, index) => sum + (value - (other[index] as number)) ** 2, 0);
}
