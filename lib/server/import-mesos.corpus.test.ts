/** Files of Mesos and Marathon from public repositories, against the answers kept beside them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadInto } from "./testing/mesos";

const folder = join(process.env.APPORTION_CORPUS ?? "../shared/data", "mesos");
const { files } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
const ofKind = (wanted: RegExp) =>
  Object.keys(files).filter((name) => wanted.test(files[name].kind));
const load = (name: string) => loadInto({ [name]: readFileSync(join(folder, name)) });

const OURS = { cpus: "cpu", mem: "memory", disk: "disk", gpus: "gpu" };

/** In the answers' form: Mesos's four names, to three decimals. */
function sum(list) {
  const total = (name) => list.reduce((all, amounts) => all + (amounts[name] ?? 0), 0);
  return Object.fromEntries(
    Object.entries(OURS).map(([theirs, ours]) => [theirs, Math.round(total(ours) * 1000) / 1000]),
  );
}

function sumBy(items, key, amounts) {
  const groups = [...new Set<string>(items.map((item) => item[key]))];
  return Object.fromEntries(
    groups.map((name) => [name, sum(items.filter((item) => item[key] === name).map(amounts))]),
  );
}

const ofNodes = (nodes, measure) =>
  sum(
    nodes.map(({ resources }) =>
      Object.fromEntries(Object.keys(resources).map((name) => [name, resources[name][measure]])),
    ),
  );

test("every file has a test", () => {
  expect(ofKind(/state|STATE|roles|marathon/)).toEqual(Object.keys(files));
});

test.each(ofKind(/state|STATE/))("%s", async (name) => {
  const answers = files[name];
  const { cluster, snapshot, nodes, reservations, tasks, workloads, said } = await load(name);
  expect(cluster.mode).toBe("observed");
  expect(snapshot).toMatchObject({
    version: answers.version,
    counts: { frameworks: answers.frameworks },
  });
  expect(nodes).toHaveLength(answers.agents);
  expect(nodes.filter(({ state }) => state === "active")).toHaveLength(answers.active_agents);
  expect(ofNodes(nodes, "capacity")).toEqual(answers.total);
  expect(sumBy(reservations, "role", (one) => one.resources)).toEqual(answers.reserved_by_role);

  if (answers.kind === "state-summary") {
    expect(ofNodes(nodes, "requested")).toEqual(answers.reported_used_on_agents);
    const run = tasks.map((task) => ({
      ...workloads.find(({ name }) => name === task.workload),
      ...task,
    }));
    expect(sumBy(run, "scheduler", (one) => one.requests)).toEqual(
      answers.reported_used_by_framework_name,
    );
    expect(said).toContain("lists no tasks");
    return;
  }
  expect(cluster.counts).toMatchObject({ running: answers.live_tasks, pending: 0 });
  expect(sumBy(tasks, "role", (one) => one.requests)).toEqual(answers.used_by_role_with_executors);
  const reported =
    answers.reported_used_by_framework_role ?? answers.reported_used_by_allocation_role;
  const agrees = JSON.stringify(reported) === JSON.stringify(answers.used_by_role_with_executors);
  expect(said.includes("totals disagree")).toBe(!agrees);
});

test.each(ofKind(/roles/))("%s", async (name) => {
  const { roles } = await load(name);
  const inOurNames = (amounts) =>
    Object.fromEntries(
      Object.entries(amounts ?? {}).map(([theirs, amount]) => [OURS[theirs], amount]),
    );
  for (const [path, { weight, guarantee, limit }] of Object.entries<Record<string, unknown>>(
    files[name].roles,
  )) {
    // A role that nothing is set for, and nothing runs in, does not exist here.
    expect(roles[path] ?? { weight: 1, guarantee: {}, limit: {} }).toEqual(
      expect.objectContaining({
        weight,
        guarantee: inOurNames(guarantee),
        limit: inOurNames(limit),
      }),
    );
  }
});

test.each(ofKind(/marathon/))("%s", async (name) => {
  const answers = files[name];
  const { cluster, marathon, workloads, tasks } = await load(name);
  const apps = workloads.filter(({ containers }) => containers.length === 0).map((app) => app.name);
  const instances = tasks.filter(({ workload }) => apps.includes(workload));
  expect(cluster.mode).toBe("managed");
  expect(apps.toSorted()).toEqual(answers.app_ids);
  expect(instances).toHaveLength(answers.instances);
  expect(sum(instances.map(({ requests }) => requests))).toEqual(answers.app_demand);
  expect([marathon?.pods, workloads.length - apps.length]).toEqual([answers.pods, answers.pods]);
});
