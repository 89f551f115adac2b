import { expect, test } from "vitest";
import { narrowedTo } from "@/lib/access/lead-view";
import * as c from "@/lib/engine/testing/commands";
import type { Caller, Grant } from "@/lib/model/grants";
import { applyChanges, createCluster } from "../changes";
import { serviceWith } from "../testing/service";
import { enterLeadView, leadViewIn } from "./lead-view";

const VIEW = { cluster: "main", role: "eng" };
const person = (...grants: Grant[]): Caller => ({
  ...{ kind: "person", id: "p1", name: "op", email: "op@example.com" },
  admin: false,
  grants,
});

const cookieOf = ({ headers }: Response) =>
  new Headers({ cookie: `other=1; ${headers.getSetCookie()[0]!.split(";")[0]}` });

test("with sign-in off, the cookie gives just what that lead's grant does", async () => {
  const { service, as } = await serviceWith(
    c.node("n1", "8"),
    c.work("eng", "1"),
    c.work("ops", "1"),
  );
  await createCluster(service, { id: "second" });
  const headers = cookieOf(await enterLeadView(service, VIEW));
  const viewing = service.as((await service.identity.callerOf(headers))!);
  expect(await viewing.all()).toEqual([await as(["lead", "eng"]).state()]);
  const forbidden = { code: "forbidden" };
  const commands = [c.limit("eng", "9")];
  await expect(applyChanges(viewing, "main", { commands })).rejects.toMatchObject(forbidden);
  await expect(viewing.delete("main")).rejects.toMatchObject(forbidden);
});

test("a write is recorded under the real person", async () => {
  const { service, audit } = await serviceWith(c.node("n1", "8"), c.work("eng", "1"));
  const viewing = service.as(narrowedTo(person({ cluster: "main", level: "operator" }), VIEW));
  await applyChanges(viewing, "main", { commands: [c.scale("eng", 2)] });
  expect((await audit())[0]?.actor).toBe("op <op@example.com>");
});

test.each<Grant>([
  { cluster: "main", level: "viewer" },
  { cluster: "main", level: "lead", role: "ops" },
  { cluster: "second", level: "operator" },
])("it gives nothing to someone with only %j", (grant) => {
  expect(narrowedTo(person(grant), VIEW)).toEqual(person(grant));
});

test("the cookie holds any role's name, and counts only for whoever chose it", async () => {
  const role = "é;a=b&of=x/%41";
  const { service } = await serviceWith(c.weight(role, 2));
  const headers = cookieOf(await enterLeadView(service, { cluster: "main", role }));
  expect(leadViewIn(headers, service.caller)).toEqual({ cluster: "main", role });
  expect(leadViewIn(headers, person())).toBeUndefined();
  const mangled = new Headers({ cookie: "apportion-view=of=operator&cluster=main&role=%20" });
  expect(leadViewIn(mangled, service.caller)).toBeUndefined();
  await expect(enterLeadView(service, VIEW)).rejects.toThrow('There is no role "eng".');
});
