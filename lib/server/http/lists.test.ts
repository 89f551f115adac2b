import { expect, test } from "vitest";
import { heededBy, type ListName } from "@/lib/model/lists";
import { queryString } from "@/lib/model/paths";
import { failureOf } from "./failure";
import { listQuerySchema } from "./lists";
import { queryOf, readQuery } from "./query";

function read(address: string) {
  const list = address.replace(/\?.*/, "") as ListName;
  try {
    return readQuery(listQuerySchema(list), queryOf(new Request(`http://localhost/${address}`)));
  } catch (error) {
    const { status, body } = failureOf(error);
    return `${status} ${body.error.message}`;
  }
}

test.for([
  ["tasks?sort=age", "sort: This list sorts by workload, index, node."],
  ["nodes?sort=free", "sort: This list sorts by name, tasks,"],
  ["nodes?sort=free.cpus", "sort: This list sorts by"],
  ["nodes?sort=name.cpu", "sort: This list sorts by"],
  ["nodes?group=zone", "group: This list groups by state,"],
  ["nodes?group=label:", "group: This list groups by"],
  ["nodes?stat=down", "stat: This route has no such parameter. It takes q, node, state,"],
  ["nodes?state=down&state=drained", "state: Give this parameter only once."],
  ['nodes?fits={"resources":{},"port":[]}', 'fits: There is no field "port".'],
  ["workloads?state=down", "state: This route has no such parameter."],
  ["workloads?status=waiting", 'status: Invalid option: expected one of "running"|"pending".'],
  [
    "shares?sort=role",
    "sort: This route has no such parameter. It takes q, role, resource, limit,",
  ],
] as const)("%s is refused", ([address, message]) => {
  expect(read(address)).toContain(`400 ${message}`);
});

test("what a list states is read, and what is empty is not given", () => {
  expect(read("tasks?workload=web&limit=5&cursor=&state=")).toEqual({
    workload: "web",
    limit: 5,
    format: "json",
  });
  const asked = { sort: "-free.example.com/fpga", group: "label:zone" };
  expect(read(`nodes${queryString(asked)}`)).toMatchObject(asked);
});

test("a page's export asks only for what its list takes", () => {
  const ofPage = { q: "a", role: "eng", sort: "-weight", group: "scheduler", page: 2, show: "x" };
  expect(heededBy("roles", ofPage)).toEqual({ q: "a", role: "eng", sort: "-weight" });
  expect(heededBy("workloads", ofPage)).toEqual({ q: "a", role: "eng", group: "scheduler" });
  expect(heededBy("shares", ofPage)).toEqual({ q: "a", role: "eng" });
});
