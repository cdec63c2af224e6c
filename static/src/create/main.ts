import { provide } from "../pages/parts";
import { mountCompass } from "./compass";
import { mountSliders } from "./sliders";

provide({ compass: mountCompass, sliders: mountSliders });
