import { expect, test } from "vitest";
import { FORMS } from "@/components/forms/catalogue";
import { FORM_CASES } from "./testing/form-cases";

test("no form is left out of the tests by keyboard", () => {
  expect(Object.keys(FORM_CASES).sort()).toEqual(Object.keys(FORMS).sort());
});
