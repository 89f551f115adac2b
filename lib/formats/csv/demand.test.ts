import { expect, test } from "vitest";
import { runToEnd } from "@/lib/model/steps";
import { readDemand } from "./demand";

function read(text: string, options = {}) {
  const file = { name: "log.csv", bytes: new TextEncoder().encode(text) };
  const { jobs, diagnostics } = runToEnd(readDemand(file, options));
  const said = (wanted) =>
    diagnostics
      .filter(({ severity }) => severity === wanted)
      .map(({ line, message }) => `${line}: ${message}`);
  const times = jobs.map(({ at, durations }) => [at, ...durations].map((time) => time / 1_000));
  return { jobs, times, errors: said("error"), warnings: said("warning") };
}

test("a row is a job, with its role, tasks and requests", () => {
  const { jobs } = read(
    "team,replicas,cpu,Memory (GiB),arrival,duration\nci,2,500m,4,100,60\n,,1,,130,5\n",
    { role: "rest" },
  );
  expect(jobs).toEqual([
    {
      at: 0,
      ask: { role: "ci", requests: { cpu: 500_000, memory: 4_096_000 } },
      durations: [60_000, 60_000],
    },
    { at: 30_000, ask: { role: "rest", requests: { cpu: 1_000_000 } }, durations: [5_000] },
  ]);
});

test.each([
  "arrival,duration,cpu\n0,90,1\n3600,5400,1",
  "Submitted (h),Runtime (min),cpu\n1,1.5,1\n2,90,1",
  "arrival_ms,duration,cpu\n1900000000000,1m 30s,1\n1900003600000,1.5h,1",
  "arrival (d),duration,cpu\n47971.375,90,1\n47971.41666667,5400,1",
  "start,elapsed,cpu\n9:00:00,0:01:30,1\n10:00:00,0-01:30:00,1",
  "Jobs of May\n\nname;Arrival (h);Duration (min);cpu\na;0,5;1,5;1\nb;1,5;90;1\nTotal;;;2",
  "created at,finished at,cpu\n2031-05-30T09:00:00Z,2031-05-30T09:01:30Z,1\n2031-05-30 12:00 +02:00,2031-05-30T11:30:00Z,1",
  "submit time,end time,cpu\n31/05/2031 23:30,31/05/2031 23:31:30,1\n01/06/2031 00:30,01/06/2031 02:00,1",
  "creation_time,deletion_time,scheduled_time,cpu\n0,100,10,1\n3600,9000,,1",
])("the times of %j", (text) => {
  expect(read(text)).toMatchObject({
    errors: [],
    times: [
      [0, 90],
      [3_600, 5_400],
    ],
  });
});

test("a file with too many tasks is refused where it passes the limit", () => {
  const { errors } = read(`arrival,duration,cpu,replicas\n${"0,5,1,1000\n".repeat(200)}`);
  expect(errors).toEqual([expect.stringContaining("102: The file is past the limit of")]);
});

test("a job with no end runs on, and that is said", () => {
  expect(read("arrival,end,cpu\n5,,1")).toMatchObject({
    times: [[0, Infinity]],
    warnings: ["2: A job with no duration or end runs until the replay is over."],
  });
});

test.each([
  ["name,cpu\na,1", 'it needs a column "arrival"'],
  ["arrival,cpu\n0,1", '1: There is no column "duration" or "end"'],
  ["arrival,duration\n0,1", "1: There is no column of requests"],
  ["arrival,submitted,duration,cpu\n0,0,1,1", "both give the arrival"],
  ["arrival,duration,cpu\n", "The file has no jobs"],
  ["arrival,duration,cpu\n,5,1", '2: Column "arrival": This row has no arrival'],
  ["arrival,end,cpu\n9,5,1", '2: Column "end": The job ends before it starts'],
  ["arrival,duration,cpu\n0,-5,1", "is below zero"],
  ["arrival,duration,cpu\n0,1:30,1", '"1:30" cannot be read'],
  ["arrival,duration,cpu\n0,5 GiB,1", "has no unit of time"],
  ["arrival;duration;cpu\n0;1.500;1", "is ambiguous"],
  ["arrival,duration,cpu\n01/02/2031,5,1", "is ambiguous"],
  ["arrival,duration,cpu\n47971.375,5,1\n47972.5,5,1", "seconds or a spreadsheet's dates"],
  ["arrival,duration,cpu\n20310530,5,1", "could be seconds or dates"],
  ["arrival,duration,cpu\n1900000000000,5,1", 'add "(ms)" to the header'],
  ["arrival,end,cpu\n2031-05-30,60,1", "dates in some cells and numbers in others"],
  [
    "arrival,duration,cpu\n0,5,1\n1900000000,5,1",
    '3: Column "arrival": The time since the arrival on line 2 is past the limit',
  ],
  ["arrival,duration,cpu,replicas\n0,5,1,every node", "needs a number of tasks"],
  ["arrival,duration,cpu,replicas\n0,5,1,1001", "past the limit of 1,000 tasks in a job"],
])("%j is refused", (text, message) => {
  expect(read(text)).toMatchObject({ jobs: [], errors: [expect.stringContaining(message)] });
});
