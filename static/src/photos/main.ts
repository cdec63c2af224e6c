import { loadDetail } from "../data/study";
import { provide } from "../pages/parts";
import type { Context } from "../state/context";
import { el } from "../ui/dom";
import { accuracy } from "./accuracy";
import { reconstruction } from "./errors";
import { matrices } from "./matrices";
import { opening, provenance } from "./opening";
import { loadPhotos, loadResponses, ownResult } from "./record";

async function mountPhotos(host: HTMLElement, _tools: HTMLElement, context: Context): Promise<void> {
  const { study, signal } = context;
  const [photos, responses] = await Promise.all([loadPhotos(study), loadResponses(study)]);
  const walked = await Promise.all(
    photos.dimensions.map(async (dimension) => {
      const direction = study.directions[dimension.direction];
      const detail = await loadDetail(study, direction);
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
      ...matrices(context, walked, responses),
      walked.length > 0 && accuracy(study, photos),
      reconstruction(photos),
      provenance(study, photos),
    ),
  );
}

provide({ photos: mountPhotos });
