// The page's entry point. state.ts holds the state, and each view derives its part of the document from it.
import { bindHistory } from "./actions.ts";
import { startLiveModel } from "./live.ts";
import { mountCards } from "./views/cards.ts";
import { mountCharts } from "./views/charts.ts";
import { mountFileControls } from "./views/file-controls.ts";
import { mountForm } from "./views/form.ts";
import { mountHighlight } from "./views/highlight.ts";
import { mountLessons } from "./views/lessons.ts";
import { mountMarginalTable } from "./views/marginal-table.ts";
import { bindTheme } from "./views/palette.ts";
import { getRenderStyle, mountPicture } from "./views/picture.ts";
import { mountStage } from "./views/stage.ts";

bindTheme();
bindHistory();
mountLessons();
mountFileControls();
mountForm();
mountStage();
mountPicture();
mountHighlight();
mountCharts();
mountMarginalTable();
mountCards();
startLiveModel(getRenderStyle);
