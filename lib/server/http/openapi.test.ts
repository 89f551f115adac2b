import { expect, test } from "vitest";
import { z } from "zod";
import { createDocument } from "zod-openapi";
import { ROUTES } from "@/e2e/access/testing/addresses";
import { apiDescription, openApiDocument } from "./openapi";

const unnamed = (route: string) => route.replace(/[[{]\w+[\]}]/g, "{}");

test("the description has each route of the API, and no other", () => {
  const described = Object.entries(openApiDocument().paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );
  // Those below auth/ are a browser's way to the provider and back.
  const served = ROUTES.filter((route) => / \/api\/v1\/(?!auth\/)/.test(route));
  expect(described.map(unnamed).sort()).toEqual(served.map(unnamed).sort());
});

test("a request's field is described as required just when it cannot be left out", () => {
  const [wrong, required] = [new Set<string>(), new Set<string>()];
  createDocument(apiDescription(), {
    override({ zodSchema, jsonSchema, io }) {
      if (io !== "input" || !(zodSchema instanceof z.ZodObject)) return;
      for (const [name, field] of Object.entries(zodSchema.shape)) {
        const isNeeded = !z.object({ field }).safeParse({}).success;
        if (isNeeded) required.add(name);
        if (isNeeded !== (jsonSchema.required?.includes(name) ?? false)) wrong.add(name);
      }
    },
  });
  expect([...wrong]).toEqual([]);
  expect([...required]).toEqual(expect.arrayContaining(["resources", "amounts", "requests"]));
});
