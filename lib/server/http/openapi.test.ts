import { expect, test } from "vitest";
import { ROUTES } from "@/e2e/access/testing/addresses";
import { openApiDocument } from "./openapi";

const unnamed = (route: string) => route.replace(/[[{]\w+[\]}]/g, "{}");

test("the description has each route of the API, and no other", () => {
  const described = Object.entries(openApiDocument().paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );
  // Those below auth/ are a browser's way to the provider and back.
  const served = ROUTES.filter((route) => / \/api\/v1\/(?!auth\/)/.test(route));
  expect(described.map(unnamed).sort()).toEqual(served.map(unnamed).sort());
});
