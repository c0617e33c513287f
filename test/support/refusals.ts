import { expect } from "vitest";

const NO_ANSWER_CODES = ["TIME_LIMIT", "BUDGET_EXCEEDED", "NOT_CONVERGED"];

/** A promise rejects, or a function throws, with the error `code`, the class for that code, and a matching message. */
export async function expectRefusal(action, code, messagePattern) {
  await expect(typeof action === "function" ? Promise.try(action) : action).rejects.toMatchObject({
    name: NO_ANSWER_CODES.includes(code) ? "NoAnswerError" : "InputError",
    code,
    message: expect.stringMatching(messagePattern),
  });
}
