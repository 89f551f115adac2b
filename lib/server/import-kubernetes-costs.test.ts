import { expect, test } from "vitest";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { mirrorOf } from "./testing/kubernetes";

const n1 = k.node("n1", "200/32Gi");
const resizing = (allocated: string, applied: string, reason?: string) => ({
  status: {
    conditions: reason ? [{ type: "PodResizePending", status: "True", reason }] : [],
    containerStatuses: [
      {
        name: "app",
        allocatedResources: { cpu: allocated },
        resources: { requests: { cpu: applied } },
      },
    ],
  },
});
const swapped = {
  containerStatuses: [
    ["app", "3"],
    ["app1", "1"],
  ].map(([name, cpu]) => ({ name, allocatedResources: { cpu }, resources: { requests: { cpu } } })),
};

// prettier-ignore
test.each<[string, object | object[], object, number, number, boolean]>([
  ["a limit alone is the request too", k.box("", "2"), {}, 2, 2, true],
  ["a request alone leaves it uncapped", k.box("1"), {}, 1, 0, false],
  ["a request of 0 stays 0", k.box("0", "2"), {}, 0, 2, true],
  ["a limit of 0 is none", k.box("0", "0"), {}, 0, 0, false],
  ["one container without a limit", [k.box("1", "3"), k.box("1")], {}, 2, 3, false],
  ["an init container before the sidecar", k.box("100m"), { spec: { initContainers: [k.init("200m"), k.sidecar("100m")] } }, 0.2, 0, false],
  ["an init container without a limit", k.box("1", "1"), { spec: { initContainers: [k.init("2")] } }, 2, 1, false],
  ["overhead, with a limit", k.box("1", "2"), { spec: { overhead: { cpu: "250m" } } }, 1.25, 2.25, true],
  ["overhead, without one", k.box("1"), { spec: { overhead: { cpu: "250m" } } }, 1.25, 0, false],
  ["pod-level resources", k.box("1"), { spec: { resources: k.box("3", "4").resources } }, 3, 4, true],
  ["a pod-level limit over requests", k.box("1"), { spec: { resources: k.box("", "4").resources } }, 1, 4, true],
  ["a pod-level limit alone", k.box(), { spec: { resources: k.box("", "4").resources } }, 4, 4, true],
  ["shrinking, not yet applied", k.box("1"), resizing("1", "2"), 2, 0, false],
  ["a deferred resize", k.box("4"), resizing("1", "1", "Deferred"), 4, 0, false],
  ["an infeasible resize", k.box("100"), resizing("1", "1", "Infeasible"), 1, 0, false],
  ["two containers that swap sizes", [k.box("1"), k.box("3")], { status: swapped }, 4, 0, false],
  ["a bound pod that is pending", k.box("1"), { status: { phase: "Pending" } }, 1, 0, false],
])("a pod's cost: %s", async (_what, containers, more, requested, limits, isCapped) => {
  const { nodes } = await mirrorOf([n1, k.pod("web/p", "n1", containers, more)]);
  expect(nodes[0]?.resources.cpu).toMatchObject({ requested, limits, uncapped: isCapped ? 0 : 1 });
});

test("resources take our names, and a pod is rounded once", async () => {
  const sizes = {
    "nvidia.com/gpu": "2",
    "hugepages-2Mi": "1Gi",
    "ephemeral-storage": "1Gi",
    "example.com/fpga": "1",
  };
  const { nodes, workloads } = await mirrorOf([
    k.node("n1", sizes),
    k.pod("web/p", "n1", [k.box("/400", sizes), k.box("/400"), k.box("/400")]),
  ]);
  expect(workloads[0]?.requests).toEqual({
    memory: 0.001,
    gpu: 2,
    disk: 1024,
    "hugepages-2Mi": 1024,
    "example.com/fpga": 1,
    pods: 1,
  });
  expect(nodes[0]?.resources.pods).toMatchObject({ capacity: 110, requested: 1 });
});
