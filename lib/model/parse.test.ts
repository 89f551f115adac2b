import { expect, test } from "vitest";
import { parseCommand } from "./parse";
import type { Refusal } from "./refusal";

const node = (fields: object) => ({ type: "putNode", name: "n", ...fields });
const workload = (fields: object) => ({ type: "putWorkload", name: "w", ...fields });
const weight = (weight: unknown) => ({ type: "setWeight", role: "a", weight });
const settings = (settings: object) => ({ type: "updateSettings", settings });

function refusalOf(input: unknown) {
  try {
    parseCommand(input, 3);
  } catch (error) {
    const { code, message, place } = error as Refusal;
    return { code, message, ...place };
  }
}

test("amounts come out in stored units, ports merged, and unset apart from zero and unlimited", () => {
  const ports = [
    { begin: 82, end: 90 },
    { begin: 80, end: 81 },
  ];
  const written = workload({
    requests: { cpu: "500m", gpu: 0 },
    limits: { cpu: " Unlimited", memory: "1GiB" },
    ports,
  });
  expect(parseCommand(written)).toStrictEqual(
    workload({
      requests: { cpu: 500_000, gpu: 0 },
      limits: { cpu: "unlimited", memory: 1_024_000 },
      ports: [{ begin: 80, end: 90 }],
    }),
  );
});

test("times are read with their zone, and weights to six decimals", () => {
  const quota = { type: "setQuota", role: "a", expiresAt: "2031-05-30T19:00:00+02:00" };
  expect(parseCommand(quota)).toMatchObject({ expiresAt: Date.UTC(2031, 4, 30, 17) });
  expect([5, 1 / 3, null].map((one) => parseCommand(weight(one)))).toEqual(
    [5, 0.333333, null].map(weight),
  );
});

const sixtyFive = Object.fromEntries(Array.from({ length: 65 }, (_, at) => [`r${at}`, 1]));

// prettier-ignore
test.each<[unknown, string | undefined, string]>([
  [null, undefined, "expected object"],
  [{ type: "launch" }, "type", "Invalid"],
  [{ type: "putNode" }, "name", "This is required."],
  [node({ cpu: 1 }), undefined, 'There is no field "cpu".'],
  [node({ name: " " }), "name", "A name cannot be empty."],
  [node({ name: "n " }), "name", "cannot start or end with a space"],
  [node({ name: "a\nb" }), "name", "control character"],
  [node({ name: ".." }), "name", '".." cannot be a name.'],
  [node({ name: "n".repeat(254) }), "name", "253 characters"],
  [node({ capacity: { cpu: -1 } }), "capacity.cpu", "-1 is negative."],
  [node({ capacity: { cpu: true } }), "capacity.cpu", "An amount is a number, or text"],
  [node({ capacity: { cpu: "unlimited" } }), "capacity.cpu", "is not an amount"],
  [node({ capacity: { mem: 1 } }), "capacity.mem", 'Write "memory", not "mem".'],
  [node({ capacity: { CPU: 1 } }), "capacity.CPU", 'Write "cpu", not "CPU".'],
  [node({ capacity: { ports: 1 } }), "capacity.ports", 'go in the "ports" field'],
  [node({ capacity: { toString: 1 } }), "capacity.toString", "cannot be the name of a resource"],
  [node({ capacity: JSON.parse('{"__proto__": 1}') }), "capacity", '"__proto__" cannot be a key.'],
  [node({ capacity: sixtyFive }), "capacity", "Past the limit of 64 resources."],
  [node({ ports: [{ begin: 9, end: 8 }] }), "ports.0", "cannot end before it begins"],
  [node({ ports: [{ begin: 1, end: 65_536 }] }), "ports.0.end", "65535"],
  [node({ labels: { a: "\0" } }), "labels.a", "holds a NUL"],
  [workload({ replicas: 1.5 }), "replicas", "Replicas are a whole number"],
  [workload({ replicas: -1 }), "replicas", "Replicas are a whole number"],
  [workload({ replicas: "all" }), "replicas", "Replicas are a whole number"],
  [workload({ role: "a b" }), "role", "holds a space"],
  [workload({ containers: [{ name: "c", limits: { gpu: 0.5 } }] }), "containers.0.limits.gpu", "whole number of GPUs"],
  [weight(0), "weight", "A weight is a number above 0"],
  [weight(-1), "weight", "A weight is a number above 0"],
  [weight("two"), "weight", "A weight is a number above 0"],
  [{ type: "setWeight", weight: 1 }, "role", "This is required."],
  [{ type: "reserve", node: "n", role: "*", resources: {} }, "role", "Nothing can be reserved for *"],
  [{ type: "setQuota", role: "a", expiresAt: "2031-05-30T17:00:00" }, "expiresAt", "with its zone"],
  [settings({ cpuPercentage: 80 }), "settings.cpuPercentage", "write 0.8 for 80%"],
  [settings({ colour: "red" }), "settings", 'There is no field "colour".'],
])("%j is refused at %s", (input, field, message) => {
  expect(refusalOf(input)).toEqual({ code: "invalid", command: 3, field, message: expect.stringContaining(message) });
});
