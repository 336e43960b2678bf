import { randomLcg, randomNormal } from "d3-random";
import { at } from "../data";
import { squaredDistance } from "./clustering";

export interface Embedding {
  points: number[][];
  perplexity: number;
  seed: number;
}

const ROUNDS = 400;
const EARLY_ROUNDS = 100;
const EXAGGERATION = 12;

/** How likely a point is to pick each other as its neighbour, at the given perplexity. */
export function neighbourhood(distances: number[], self: number, perplexity: number): number[] {
  const nearest = distances.reduce(
    (least, each, index) => (index === self ? least : Math.min(least, each)),
    Infinity,
  );
  let [low, high, sharpness] = [0, Infinity, 1];
  for (let attempt = 0; ; attempt++) {
    const weights = distances.map((each, index) =>
      index === self ? 0 : Math.exp((nearest - each) * sharpness),
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    const spread = weights.reduce((sum, weight, index) => sum + weight * (at(distances, index) - nearest), 0);
    const excess = Math.log(total) + (sharpness * spread) / total - Math.log(perplexity);
    if (Math.abs(excess) < 1e-4 || attempt === 50) return weights.map((weight) => weight / total);
    if (excess > 0) low = sharpness;
    else high = sharpness;
    sharpness = high === Infinity ? sharpness * 2 : (low + high) / 2;
  }
}

/** The symmetric affinities of all pairs i < j, in that order. */
function affinities(points: number[][], perplexity: number): Float64Array {
  const size = points.length;
  const given = points.map((point, self) =>
    neighbourhood(
      points.map((other) => squaredDistance(point, other)),
      self,
      perplexity,
    ),
  );
  const joint = new Float64Array((size * (size - 1)) / 2);
  for (let i = 0, pair = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++)
      joint[pair++] = (at(at(given, i), j) + at(at(given, j), i)) / (2 * size);
  }
  return joint;
}

/** Exact t-SNE (van der Maaten and Hinton, 2008) into the plane. Its time grows with the square of the points. */
export function embed({ points, perplexity, seed }: Embedding): [number, number][] {
  const size = points.length;
  const joint = affinities(points, Math.max(1, Math.min(perplexity, (size - 1) / 3)));
  const places = Float64Array.from({ length: 2 * size }, randomNormal.source(randomLcg(seed))(0, 1e-4));
  const speeds = new Float64Array(2 * size);
  const gains = new Float64Array(2 * size).fill(1);
  const rate = Math.max(size / EXAGGERATION / 4, Math.min(50, size));
  for (let round = 0; round < ROUNDS; round++) {
    const early = round < EARLY_ROUNDS;
    gradient(places, joint, early ? EXAGGERATION : 1).forEach((slope, index) => {
      const speed = at(speeds, index);
      gains[index] = slope * speed < 0 ? at(gains, index) + 0.2 : Math.max(0.01, at(gains, index) * 0.8);
      speeds[index] = (early ? 0.5 : 0.8) * speed - rate * at(gains, index) * slope;
      places[index] = at(places, index) + at(speeds, index);
    });
  }
  return points.map((_, index) => [at(places, 2 * index), at(places, 2 * index + 1)]);
}

function gradient(places: Float64Array, joint: Float64Array, exaggeration: number): Float64Array {
  const pull = new Float64Array(places.length);
  const push = new Float64Array(places.length);
  let total = 0;
  for (let i = 0, pair = 0; i < places.length; i += 2) {
    for (let j = i + 2; j < places.length; j += 2) {
      const dx = (places[i] as number) - (places[j] as number);
      const dy = (places[i + 1] as number) - (places[j + 1] as number);
      const closeness = 1 / (1 + dx * dx + dy * dy);
      total += 2 * closeness;
      spread(pull, i, j, dx, dy, (joint[pair++] as number) * closeness);
      spread(push, i, j, dx, dy, closeness * closeness);
    }
  }
  return pull.map((force, index) => 4 * (exaggeration * force - at(push, index) / total));
}

/** Adds a force to one point and its opposite to the other. */
function spread(forces: Float64Array, i: number, j: number, dx: number, dy: number, strength: number) {
  (forces[i] as number) += strength * dx;
  (forces[i + 1] as number) += strength * dy;
  (forces[j] as number) -= strength * dx;
  (forces[j + 1] as number) -= strength * dy;
}
