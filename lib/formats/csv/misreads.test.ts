import { describe, expect, test } from "vitest";
import { clusterOf } from "./testing/cluster";
import { read } from "./testing/read";

const has = (text: string) => expect.stringContaining(text);
const cluster = clusterOf([
  { type: "putNode", name: "n", capacity: { cpu: 8, memory: 8192 }, labels: { old: "x" } },
]);

test.for([
  ["workloads", "name,cpu_milli,cpu_limit\nw,100,200", '200 cores is very much beside "cpu_milli"'],
  ["workloads", "name,cpu,cpu_limit\nw,100m,200", '200 cores is very much beside "cpu"'],
  [
    "workloads",
    "name,mem,mem_limit_gib\nw,128,256",
    '128 MiB is very little beside "mem_limit_gib"',
  ],
  ["roles", "role,cpu_min_milli,cpu_max\nr,4000,8000", "8000 cores is very much beside"],
  ["nodes", "name,memory (GiB),disk\na,32,2000", '2000 MiB is very little beside "memory (GiB)"'],
  ["nodes", "name,cpu,memory\na,,4096", 'Column "cpu" is empty, so "a" has no CPU'],
  ["nodes", "name,cpu,memory\nn,4,", 'Column "memory" is empty, so "n" has no memory'],
] as const)("%s: %j gets a warning", ([kind, text, message]) => {
  const { warnings } = read({ [kind]: text }, {}, cluster);
  expect(warnings).toEqual([has(message)]);
  expect(warnings[0]).toMatch(/^2: /);
});

test.for([
  ["workloads", "name,cpu_milli,cpu_limit\nw,100,2"],
  ["workloads", "name,memory,memory_limit_gib\nw,512,2"],
  ["nodes", "name,memory (GiB),disk\na,32,500000"],
  ["nodes", "name,cpu,machine_cpu,memory\na,,8,4096"],
  ["nodes", "name,cpu,label:count\na,4,3"],
  ["reservations", "node,role,cpu,created,expires\nn,r,1,2030-01-01,2031-05-30"],
] as const)("%s: %j gets none", ([kind, text]) => {
  const { errors, warnings } = read({ [kind]: text }, {}, cluster);
  expect([...errors, ...warnings]).toEqual([]);
});

test.for(["count", "Quantity", "num_nodes"])("%s does not multiply a node", (header) => {
  const { inputs, warnings } = read({ nodes: `name,cpu,${header}\na,4,10` });
  expect(inputs).toHaveLength(1);
  expect(warnings).toEqual([has(`1: Column "${header}" looks like a number of nodes`)]);
});

test("unused dates get a warning where nothing expires", () => {
  const reservations = "node,role,cpu,deadline\nn,a,1,never\nn,b,1,01/02/2031";
  expect(read({ reservations }, {}, cluster).warnings).toEqual([
    has('1: Column "deadline" holds dates'),
  ]);
});

test.for(["valid_to", "valid_until", "until", "end_date"])("%s is the expiry", (header) => {
  const reservations = `node,role,cpu,${header}\nn,r,1,2031-05-30`;
  expect(read({ reservations }, {}, cluster).inputs).toMatchObject([
    { expiresAt: "2031-05-30T00:00:00.000Z" },
  ]);
});

test("desired is the replicas, unless a better column is", () => {
  expect(read({ workloads: "name,desired\nw,3" }).inputs).toMatchObject([{ replicas: 3 }]);
  expect(read({ workloads: "name,desired,replicas\nw,3,2" }).inputs).toMatchObject([
    { replicas: 2 },
  ]);
});

describe("a column of labels", () => {
  const listed = (list: string, rack = "") =>
    read({ nodes: `name,labels,rack\nn,"${list.replaceAll('"', '""')}",${rack}` }, {}, cluster);

  test.for([
    ["a=b; c=d", "", { a: "b", c: "d" }],
    ["a = b c,rack=1;", "", { a: "b c", rack: "1" }],
    ['a="x,y"\nb=', "2", { a: "x,y", b: "", rack: "2" }],
  ] as const)("%j replaces the node's labels", ([list, rack, labels]) => {
    expect(listed(list, rack).inputs).toEqual([expect.objectContaining({ labels })]);
  });

  test.for([
    ["a=b c=d", "Write labels as"],
    ["a=b; ssd", "Write labels as"],
    ["a=1; a=2", 'The label "a" is given twice'],
    ["rack=1", 'The label "rack" has another value'],
  ])("%j is refused", ([list, message]) => {
    expect(listed(list, "2").errors).toEqual([has(`2: Column "labels": ${message}`)]);
  });

  test("with no pairs is one label, with a warning", () => {
    const { inputs, warnings } = listed("ssd");
    expect(inputs).toMatchObject([{ labels: { old: "x", labels: "ssd" } }]);
    expect(warnings).toEqual([has("holds no pairs")]);
  });
});

describe("a # before a row whose first column is not its key", () => {
  test.for([
    ["workloads", "role,name,cpu\n#web,api,2\ndb,pg,1"],
    ["workloads", "role,name,cpu\n#,api,2\ndb,pg,1"],
    ["workloads", "cpu,name\n#2,api\n1,pg"],
    ["workloads", ",name,cpu\n,#api,2\n,pg,1"],
    ["reservations", "id,node,role,cpu\n#r1,n,web,2\nr2,n,db,1"],
    ["nodes", "rack,name,cpu\n# r1,a,2\nr2,b,1"],
  ] as const)("comments it out in %s: %j", ([kind, text]) => {
    const { inputs, errors, warnings } = read({ [kind]: text }, {}, cluster);
    expect([inputs.length, errors]).toEqual([1, []]);
    expect(warnings).toEqual([expect.stringMatching(/^2: .* is commented out/)]);
  });

  test.for([
    ["nodes", "rack,name,cpu\n#12,a,2\n13,b,1"],
    ["nodes", "rack,name,cpu\n#r1,a,2"],
    ["reservations", "note,node,role,cpu\n#12,n,web,2\nsoon,n,db,1"],
  ] as const)("is refused where it may be a value of %s: %j", ([kind, text]) => {
    expect(read({ [kind]: text }, {}, cluster).errors).toEqual([
      expect.stringMatching(/^2: .* may be a value, or comment the row out/),
    ]);
  });

  test("is part of a value where it numbers every row", () => {
    const { inputs, warnings } = read({ nodes: "asset,name,cpu\n#12,a,2\n#13,b,1\nTotal,,3" });
    expect(inputs).toMatchObject([{ labels: { asset: "#12" } }, { labels: { asset: "#13" } }]);
    expect(warnings).toContainEqual(has("not as comments"));
  });

  test.for(["id,node,role,cpu\n#r1,n,web,2", "role,node,cpu\n#web,n,2", "role,node,cpu\n#,n,2"])(
    "keeps the record from removeMissing: %j",
    (reservations) => {
      const reserved = clusterOf([
        { type: "putNode", name: "n" },
        { type: "reserve", node: "n", role: "web", resources: { cpu: 1 } },
      ]);
      const { inputs, errors } = read({ reservations }, { removeMissing: true }, reserved);
      expect([inputs, errors]).toEqual([[], []]);
    },
  );
});

test.for(["port", "Host port"])("a node's %s is its ports only if it holds ranges", (header) => {
  const { inputs, warnings } = read({ nodes: `name,cpu,${header}\na,4,22` });
  expect(inputs).toEqual([
    { type: "putNode", name: "a", capacity: { cpu: 4 }, labels: { [header]: "22" } },
  ]);
  expect(warnings).toEqual([has("holds no ranges")]);
  expect(read({ nodes: `name,cpu,${header}\na,4,80-90` }).inputs).toMatchObject([
    { ports: [{ begin: 80, end: 90 }] },
  ]);
});
