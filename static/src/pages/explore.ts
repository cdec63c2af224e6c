import { mountHeader } from "../header";
import { mountToolbar } from "../header/toolbar";
import { offeredViews } from "../views";
import { mountExplorer } from "../views/explorer";
import { folding } from "../views/folding";
import type { Page } from "./page";

/** One direction: what it does in words, above the linked views. */
export const explore: Page = {
  name: "explore",
  title: "Explore",
  mount(host, tools, context) {
    mountToolbar(tools, context);
    mountHeader(host, context);
    mountExplorer(
      host,
      context,
      offeredViews(context.study).map((view) => (view.lesser ? folding(view) : view)),
    );
  },
};
