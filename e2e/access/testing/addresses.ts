import { readFileSync } from "node:fs";
import { filesIn, inProject } from "@/scripts/support/project.js";

function filesNamed(name: string) {
  return filesIn("app")
    .map((file) => `/${file}`)
    .filter((file) => file.endsWith(`/${name}`))
    .map((file) => ({
      path: file.slice(0, -name.length - 1) || "/",
      source: readFileSync(inProject("app", file.slice(1)), "utf8"),
    }));
}

/** Every page of the app, by its folder. */
export const PAGES = filesNamed("page.tsx").map(({ path }) => path);

/** Every route that is built with `methods`, as "GET /folder"; and each of the others, as its folder alone. */
export const ROUTES = filesNamed("route.ts").flatMap(({ path, source }) =>
  source.includes("methods(")
    ? [...source.matchAll(/^  (GET|POST|PUT|PATCH|DELETE):/gm)].map(
        ([, method]) => `${method} ${path}`,
      )
    : [path],
);
