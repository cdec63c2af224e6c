import type { Context } from "../../state/context";
import { el, setVariables } from "../../ui/dom";
import { conditionText, percent, signed, trend } from "../../ui/words";
import { selecting } from "../choices";
import type { TreeNode } from "../records";

/** The tree from its root down. A node's bar is as long as its share of the walks. */
export function treeChart({ study, store }: Context, nodes: TreeNode[]): HTMLElement {
  const limit = Math.max(...nodes.map(({ effect }) => Math.abs(effect ?? 0))) || 1;

  function branch(place: number): HTMLElement {
    const { conditions, share, effect } = nodes[place];
    const last = conditions.at(-1);
    const node = el(
      `button.node.${trend(effect ?? 0)}`,
      selecting(store, conditions),
      el("span", {}, last ? conditionText(study, last) : "all walks"),
      el("b", {}, signed(effect ?? Number.NaN)),
      el("small", {}, `${percent(share)} of walks`),
    );
    setVariables(node, { share, depth: Math.abs(effect ?? 0) / limit });
    const children = [...nodes.keys()].filter((each) => nodes[each].parent === place);
    return el("li", {}, node, children.length > 0 && el("ul", {}, ...children.map(branch)));
  }
  return el("div.wide", {}, el("ul.tree", {}, branch(0)));
}
