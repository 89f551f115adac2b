import { expect, test } from "vitest";
import { parseAgentResources } from "./agent-resources";

test.each([
  "cpus(kafka):4;cpus:2;mem:8192;ports(kafka):[9092-9092];ports:[31000-32000]",
  ` --resources="cpus(kafka): 4; cpus(*):2;; mem:8192.0; ports(kafka):[9092-9092]; ports:[31000-31500, 31400-32000];"`,
])("%s", (text) => {
  const kafka = { begin: 9092, end: 9092 };
  expect(parseAgentResources(text)).toEqual({
    ok: true,
    value: {
      total: {
        resources: { cpu: 6e6, memory: 8192e3 },
        ports: [kafka, { begin: 31_000, end: 32_000 }],
      },
      reserved: new Map([["kafka", { resources: { cpu: 4e6 }, ports: [kafka] }]]),
    },
  });
});

test.each([
  ["cpus", "write name:amount"],
  ["cpus:4,mem:8", "write name:amount"],
  ["cpu:4", "Mesos's names are"],
  ["Mem:4", "Mesos's names are"],
  ["mem:8GB", "a plain number"],
  ["cpus:-1", "a plain number"],
  ["cpus:1,5", "a plain number"],
  ["gpus:0.5", "whole"],
  ["ports:[80]", "written as ranges"],
  ["ports:[80-90];ports(a):[90-91]", "given twice"],
  ["ssd:{a,b}", "cannot be held here"],
  ["cpus(-a):1", 'In "cpus(-a):1"'],
])("%s is refused", (text, problem) => {
  expect(parseAgentResources(text)).toEqual({
    ok: false,
    problem: expect.stringContaining(problem),
  });
});
