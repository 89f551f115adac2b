import { expect, test } from "vitest";
import { readAmounts } from "./values";

test("a bare number of bytes is in GiB, as on the pages", () => {
  const typed = {
    "limit.cpu": "2",
    "limit.memory": "600",
    "limit.disk": "512MiB",
    "limit.gpu": "",
  };
  expect(readAmounts(typed, "limit")).toEqual({ cpu: "2", memory: "600GiB", disk: "512MiB" });
  expect(readAmounts({ "limit.memory": "unlimited" }, "limit")).toEqual({ memory: "unlimited" });
});
