// The buttons that open the lessons, and the note of the current one.
import { computed, effect } from "@preact/signals-core";
import { openLesson } from "../actions.ts";
import { findLesson, getLessonSettings, LESSONS } from "../lessons.ts";
import { state } from "../state.ts";
import { createButton, createElement, findElement } from "./dom.ts";

const NO_LESSON_NOTE =
  "The picture is one Markov chain, and its charts are not checked for convergence. For results with a guarantee, press Sample, Estimate or Count.";

export function mountLessons(): void {
  const current = computed(() => findLesson(state.settings.value));
  // The notes share one grid cell, so that its height is the same for all of them.
  for (const lesson of [...LESSONS, undefined]) {
    const note = createElement("p", {}, lesson?.note ?? NO_LESSON_NOTE);
    const button = lesson && createButton(lesson.title, () => openLesson(getLessonSettings(lesson)));
    findElement("#lesson").append(note);
    if (button) findElement("#presets").append(button);
    effect(() => {
      note.classList.toggle("current", lesson === current.value);
      if (button) button.ariaPressed = String(lesson === current.value);
    });
  }
}
