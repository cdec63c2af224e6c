// Counting the walks that a click would select, so that a page gives the same number as its selection.

import type { Condition } from "../data/bundle";
import type { Study } from "../data/study";
import { walksOfClass, walksWhere } from "../state/selection";

/** Gives the walks that meet some conditions. */
export type Meeting = (conditions: readonly Condition[]) => Uint32Array;

export async function loadMeeting(study: Study): Promise<Meeting> {
  const starts = await study.column(study.walks.columns.start);
  const all = walksOfClass(study, null);
  return (conditions) => walksWhere(study, starts, all, conditions);
}

/** A group with fewer walks than this is not compared with another. */
export const FEW = 10;
