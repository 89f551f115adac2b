import { expect, test } from "vitest";
import { writeCsv } from "./csv-writing";

test("text that a spreadsheet would run is escaped, and negative numbers are not", () => {
  const rows = [
    ["=1+1", -2.5],
    ["-2", null],
    [" @x\ny", 0],
    ['a,"b"', 1],
  ];
  expect(writeCsv(["+name", "free"], rows)).toBe(
    `"'+name",free\r\n"'=1+1",-2.5\r\n"'-2",\r\n"' @x\ny",0\r\n"a,""b""",1\r\n`,
  );
});
