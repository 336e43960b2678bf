import type { Embedding } from "./tsne";

let last: { key: string; worker: Worker; places: Promise<[number, number][]> } | undefined;

/** Runs t-SNE in a worker. The same question gets the same answer at once, and a new one ends the last. */
export function embedApart(question: Embedding): Promise<[number, number][]> {
  const key = JSON.stringify(question);
  if (last?.key === key) return last.places;
  last?.worker.terminate();
  const worker = new Worker(new URL("./tsne.worker.ts", import.meta.url), { type: "module" });
  const places = new Promise<[number, number][]>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => {
      last = undefined;
      reject(new Error("The layout could not be computed. Reload the page."));
    };
  }).finally(() => worker.terminate());
  worker.postMessage(question);
  last = { key, worker, places };
  return places;
}
