import type { Study } from "../../data/study";
import type { Own } from "../../state/own";
import type { Side } from "../recipe";
import type { Pool } from "../records";
import type { Bearing } from "./bearing";
import type { CompassState } from "./state";

/** Where an image can be put: on a side, back in the pool, or at the centre of a trajectory. */
export type Place = Side | "pool" | "map";

/** What the page's sections share. */
export interface Compass {
  study: Study;
  pool: Pool;
  own: Own<CompassState>;
  signal: AbortSignal;
  put(image: number, place: Place): void;
}

/** What they draw. */
export interface Scene {
  state: CompassState;
  /** The images of the class being browsed, ranked when there is a bearing. */
  images: number[];
  bearing: Bearing | null;
  /** [K], with a bearing. */
  correlations: number[];
}

export interface Section {
  element: HTMLElement;
  show(scene: Scene): void;
}
