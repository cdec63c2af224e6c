import type { Detail } from "../data/bundle";
import { provide } from "../pages/parts";
import { el } from "../ui/dom";
import type { Context } from "../views/view";
import { accuracy } from "./accuracy";
import { reconstruction } from "./errors";
import { matrices } from "./matrices";
import { opening, provenance } from "./opening";
import { ownResult, type Photos } from "./record";

async function mountPhotos(host: HTMLElement, _tools: HTMLElement, context: Context): Promise<void> {
  const { study, signal } = context;
  const photos = await study.record<Photos>(study.photos ?? "");
  const walked = await Promise.all(
    photos.dimensions.map(async (dimension) => {
      const direction = study.directions[dimension.direction];
      const detail = await study.record<Detail>(direction.detail);
      const { chance } = ownResult(dimension);
      return { position: dimension.direction, direction, detail, chance, flipped: dimension.flipped };
    }),
  );
  if (signal.aborted) return;
  host.append(
    el(
      "article.photos",
      {},
      ...opening(study, photos),
      ...matrices(context, walked),
      walked.length > 0 && accuracy(study, photos),
      reconstruction(study, photos),
      provenance(study, photos),
    ),
  );
}

provide({ photos: mountPhotos });
