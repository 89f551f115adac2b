import { describe, expect, test } from "vitest";
import { read } from "./testing/read";

const has = (text) => expect.stringContaining(text);

function amounts(cells, options, { header = "cpu", separator = ";" } = {}) {
  const rows = cells.map((cell, at) => `w${at}${separator}"${cell}"`);
  const { inputs, errors } = read(
    { workloads: [`name${separator}${header}`, ...rows].join("\n") },
    options,
  );
  return errors.length > 0 ? errors : inputs.map(({ requests = {} }) => Object.values(requests)[0]);
}

function expiries(cells, options) {
  const rows = cells.map((cell, at) => `n,r${at},1,"${cell}"`);
  const reservations = ["node,role,cpu,expiry", ...rows].join("\n");
  const { inputs, errors } = read({ nodes: "name,cpu\nn,8", reservations }, options);
  return errors.length > 0 ? errors : inputs.slice(1).map(({ expiresAt }) => expiresAt);
}

describe("numbers", () => {
  test.each([
    ["0,5", 0.5],
    ["0,125", 0.125],
    [".5", 0.5],
    ["1234,567", 1234.567],
    ["1.234,5", 1234.5],
    ["1,234.5", 1234.5],
    ["1,234,567", 1234567],
    ["12,34,567", 1234567],
    ["1\u202f234,5", 1234.5],
    ["1'234", 1234],
    ["1,5E+03", 1500],
    ["１６", 16],
    ["0", 0],
    ["", undefined],
    ["n/a", undefined],
  ])("%j is %s", (cell, value) => {
    expect(amounts([cell])).toEqual([value]);
  });

  test.each([
    ["-1", "is negative"],
    ["−1", "is negative"],
    ["1 2", "is not a number"],
    ["1,2,3", "is not a number"],
    ["4-8", "is not a number"],
    ["50%", "is not an amount"],
    ["4GiB", "is not a unit of CPU"],
    ["unlimited", "Only a limit"],
    ["1,234", "could be 1234 or 1.234"],
    ["1.234", "could be 1234 or 1.234"],
  ])("%j is refused", (cell, cause) => {
    expect(amounts([cell])).toEqual([expect.stringMatching(`^2: Column "cpu": .*${cause}`)]);
  });

  test("another cell or the option settles an ambiguous one", () => {
    expect(amounts(["1,234", "0,5"])).toEqual([1.234, 0.5]);
    expect(amounts(["1,234", "0.5"])).toEqual([1234, 0.5]);
    expect(amounts(["1.234"], { decimal: "comma" })).toEqual([1234]);
    expect(amounts(["1,234", "0,5", "0.5"])).toEqual([has("ambiguous")]);
    expect(amounts(["0.5"], { decimal: "comma" })).toEqual([has("with a decimal comma")]);
  });

  test("commas between cells settle a point, but only where a fraction is at home", () => {
    expect(amounts(["1.125"], {}, { separator: "," })).toEqual([1.125]);
    expect(amounts(["1,125"], {}, { separator: "," })).toEqual([has("ambiguous")]);
    expect(amounts(["1.024"], {}, { separator: ",", header: "memory" })).toEqual([
      has("ambiguous"),
    ]);
  });

  test("an overflowing weight is not taken for an empty one", () => {
    expect(read({ roles: "role,weight\na,\nb,1e999" }).errors).toEqual([has('3: Column "weight"')]);
  });

  test("replicas", () => {
    expect(read({ workloads: "name,replicas\na,0\nb,3.0\nc,Every node" }).inputs).toMatchObject([
      { replicas: 0 },
      { replicas: 3 },
      { replicas: "everyNode" },
    ]);
    expect(read({ workloads: "name,replicas\na,1.5\nb,1e999" }).errors).toEqual([
      has("whole number"),
      has("past the limit"),
    ]);
  });

  test("a port is not split by a spreadsheet's number format", () => {
    const ports = (cell) => read({ workloads: `name;ports\na;${cell}` });
    expect(ports("9,092").errors).toEqual([has("Write 9092 for one port")]);
    expect(ports("9092.0").inputs[0].ports).toEqual([{ begin: 9092, end: 9092 }]);
    expect(ports("80,443").inputs[0].ports.map(({ begin }) => begin)).toEqual([80, 443]);
  });
});

describe("dates", () => {
  test.each([
    "2031-05-30",
    "2031/5/30",
    "20310530",
    "30.05.2031",
    "5/30/31",
    "30-May-31",
    "Friday, May 30th, 2031",
    "5/30/2031 12:00 AM",
    "2031-05-30T02:00:00+02:00",
    "2031-05-29 19:30 -0430",
    "Fri, 30 May 2031 00:00:00 GMT",
  ])("%s", (cell) => {
    expect(expiries([cell])).toEqual(["2031-05-30T00:00:00.000Z"]);
  });

  test.each(["2031-02-30", "48207", "2031-05-30 25:00", "2031-05-30 10:00 CST", "31-05-30"])(
    "%s is refused",
    (cell) => expect(expiries([cell])).toEqual([has("is not a date")]),
  );

  test("day or month first is settled by another cell or the option, or refused", () => {
    expect(expiries(["01/02/2031"])).toEqual([has("Write 2031-02-01 or 2031-01-02")]);
    expect(expiries(["01/02/2031", "13/02/2031"])[0]).toBe("2031-02-01T00:00:00.000Z");
    expect(expiries(["01/02/2031 5:30 pm"], { dateOrder: "mdy" })).toEqual([
      "2031-01-02T17:30:00.000Z",
    ]);
  });

  test("a date with no zone is said to be UTC", () => {
    const reservations = "node,role,cpu,expires\nn,a,1,2031-05-30";
    expect(read({ nodes: "name,cpu\nn,8", reservations }).notes).toContainEqual(has("read as UTC"));
  });
});
