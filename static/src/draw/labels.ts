// Where names go on a plot. Each takes the nearest free place round its point, and has a leader line back to it.

import { clamp } from "../numbers";
import type { Annotation, Bounds } from "./plot";

const LINE = 14;
/** A generous width for a character, since measuring text would force a layout. */
const CHARACTER = 6.2;
/** How far from its point a name may start, in CSS pixels. */
const REACHES = [9, 20, 34, 50, 66];
/** Across and down, in order of preference. */
const WAYS = [
  [1, 0],
  [-1, 0],
  [0.7, 0.7],
  [-0.7, 0.7],
  [0.7, -0.7],
  [-0.7, -0.7],
  [0.2, 1],
  [-0.2, 1],
  [0.2, -1],
  [-0.2, -1],
];
/** The room that is kept clear round each named point, and beside each name. */
const CLEAR = 4;

export const textWidth = (text: string) => CHARACTER * text.length;

const overlap = (a: Bounds, b: Bounds) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const within = (a: Bounds, b: Bounds) =>
  a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;

/** A leader line, as points along it. */
const along = ({ x, y }: Annotation, dx: number, dy: number): Bounds[] =>
  [0.2, 0.4, 0.6, 0.8].map((share) => {
    const [left, top] = [x + share * dx, y + share * dy];
    return { left, top, right: left, bottom: top };
  });

/**
 * Gives each point the `offset` of its name, earlier points first. No name leaves `bounds`, or covers another name,
 * a leader, a named point or anything `taken`. A point whose name has no room is given none, for the caller to tell.
 */
export function placeLabels<T extends Annotation>(points: T[], bounds: Bounds, taken: Bounds[] = []): T[] {
  const used = [
    ...taken,
    ...points.map(({ x, y }) => ({ left: x - CLEAR, top: y - CLEAR, right: x + CLEAR, bottom: y + CLEAR })),
  ];
  const [names, leaders]: Bounds[][] = [[], []];
  return points.map((point) => {
    const width = textWidth(point.text ?? "");
    for (const reach of REACHES) {
      for (const [across, down] of WAYS) {
        const [dx, dy] = [reach * across, reach * down];
        const [start, top] = [point.x + dx - (dx < 0 ? width : 0), point.y + dy - LINE / 2];
        // Over or under its point, a name may slide along to stay inside.
        const left = Math.abs(down) === 1 ? clamp(start, bounds.left, bounds.right - width) : start;
        const room = { left, top, right: left + width, bottom: top + LINE };
        if (!within(room, bounds) || used.some((other) => overlap(room, other))) continue;
        const leader = along(point, dx, dy);
        if (leaders.some((part) => overlap(part, room))) continue;
        if (leader.some((part) => names.some((name) => overlap(part, name)))) continue;
        used.push({ ...room, left: left - CLEAR, right: room.right + CLEAR });
        names.push(room);
        leaders.push(...leader);
        return { ...point, offset: [dx, dy], slide: left - start };
      }
    }
    return point;
  });
}
