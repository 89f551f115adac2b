import { describe, expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import * as sf from "./testing/files";
import { read } from "./testing/read";

const APP = sf.application(
  [
    sf.defaults({ Cores: 1 }),
    sf.imported(sf.ofPackage('CpuCores="[Cores]"')),
    sf.services(sf.stateless('InstanceCount="2"', sf.constraint("Size &gt;= 4"))),
  ].join("\n"),
);
const FILES = {
  "ApplicationManifest.xml": APP,
  "WebPkg/ServiceManifest.xml": sf.serviceManifest(),
  "ApplicationParameters/Cloud.xml": sf.parameterFile({ Cores: 2 }),
};

function expectRead({ errors, workloads }) {
  expect(errors).toEqual([]);
  expect(workloads).toMatchObject([
    {
      name: "Shop/Web",
      replicas: 2,
      requests: { cpu: 2 },
      constraint: "Size >= 4",
      containers: [{ name: "A" }, { name: "B" }],
    },
  ]);
}

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

test.each(
  Object.entries({
    "a UTF-8 mark and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    "UTF-16 that declares UTF-8": utf16,
    "big-endian UTF-16": (text) => utf16(text).swap16(),
    "UTF-8 that declares UTF-16": (text) => text.replace("utf-8", "utf-16"),
    "a namespace prefix": (text) =>
      text.replace(/<(\/?)([A-Z])/g, "<$1sf:$2").replace("xmlns=", "xmlns:sf="),
    "no namespace": (text) => text.replace(sf.XMLNS, ""),
    "comments and a blank line": (text) =>
      `\n<!-- <Old/> -->${text.replaceAll("><", "><!-- <Parameter Name='x'/> --><")}`,
    "single quotes and padding": (text) => text.replaceAll('"', "'").replaceAll("'2'", "' 2 '"),
    CDATA: (text) => text.replace("Size &gt;= 4", "\n  <![CDATA[Size >= 4]]>\n"),
    "a REST reply around them": (text) => JSON.stringify({ Manifest: text }, null, 2),
  }),
)("files with %s read the same, under any name and in any order", async (_, save) => {
  const saved = Object.values(FILES).map((text, at) => [`file ${at}`, save(text)]);
  expectRead(await read(Object.fromEntries(saved.reverse())));
});

test.each([
  [
    APP.replace("</ApplicationManifest>", ""),
    ":6: This is not well-formed XML: unclosed tag: ApplicationManifest",
  ],
  [
    APP.replace("</Parameters>", ""),
    ":6: This is not well-formed XML: <Parameters> of line 3 is not closed",
  ],
  [APP.replace("<Parameter Name", "<ParameterName"), ":3: This is not well-formed XML"],
  [APP.replace("&gt;", "&nbsp;"), ":5: This is not well-formed XML: undefined entity"],
  [APP.replace("\n", '\n<!DOCTYPE a [<!ENTITY e "x">]>'), ":2: A DOCTYPE is not allowed"],
  [APP.replace("2011/01/fabric", "other"), ":2: xmlns is"],
  [
    Buffer.from(APP.replace("ShopType", "Café"), "latin1"),
    ":2: This line holds bytes that are not UTF-8",
  ],
  ["", ":1: This is not well-formed XML"],
  [sf.imported(), ":1: The root is <ServiceManifestImport>"],
  [sf.application("<a>".repeat(LIMITS.xmlDepth)), ":3: This is past the limit of 32 levels of XML"],
  [
    sf.application("<a/>".repeat(LIMITS.manifestValues)),
    ":3: This is past the limit of 1,000,000 elements",
  ],
  [sf.application(" ".repeat(LIMITS.manifestBytes)), ": This is past the limit of 8 MiB"],
  [
    sf.application(sf.imported().repeat(LIMITS.services + 1)),
    ":3: This is past the limit of 5,000 services",
  ],
])("a manifest that cannot be read is refused with its place: %#", async (text, message) => {
  const { errors } = await read({ ...FILES, "ApplicationManifest.xml": text });
  expect(errors).toEqual([expect.stringContaining(`ApplicationManifest.xml${message}`)]);
});

test("a second copy is passed over, and a second application is refused", async () => {
  expectRead(await read({ ...FILES, "pkg/ApplicationManifest.xml": APP.replaceAll("\n", "\n  ") }));
  const two = await read({ ...FILES, "other.xml": sf.application(sf.imported(), "Other") });
  expect(two.errors).toEqual([expect.stringContaining("An import takes one application manifest")]);
  const twins = await read({ ...FILES, "other.xml": sf.serviceManifest(["C"]) });
  expect(twins.errors).toEqual([expect.stringContaining("which has the same Name")]);
  expect((await read({ a: sf.serviceManifest() })).errors[0]).toContain(
    "Add its ApplicationManifest.xml",
  );
});

test("a folder's other files are skipped with a note, and on their own they are refused", async () => {
  const others = {
    "Shop/Settings.xml": `<Settings ${sf.XMLNS}/>`,
    "Shop/a.dll": "MZ\0",
    "Shop/a.json": '{"a": 1}',
  };
  const result = await read({ ...FILES, ...others });
  expectRead(result);
  expect(result.notes[0]).toContain("Skipped 3 files that are not manifests");
  const loose = await read({ ...FILES, "a.dll": "MZ\0" });
  expect(loose.warnings).toEqual(["a.dll: This is not a manifest. It is left out."]);
  expect((await read(others)).errors).toEqual([expect.stringContaining("its root is <Settings>")]);
});

describe("an archive", () => {
  const replaced = (bytes: Buffer, from: string, to: string) =>
    Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");

  test("gives its manifests, and leaves the rest packed", async () => {
    const archive = await sf.zipOf({
      ...FILES,
      "WebPkg/Code.zip": await sf.zipOf({ "ApplicationManifest.xml": "<broken" }),
      "WebPkg/Code/big.dll": Buffer.alloc(LIMITS.unpackedBytes + 1),
      "WebPkg/Code/docs.xml": `<doc>${" ".repeat(2 * LIMITS.manifestBytes)}`,
      "__MACOSX/WebPkg/._ServiceManifest.xml": "\0\x05",
    });
    const result = await read({ "Shop.sfpkg": archive });
    expectRead(result);
    expect(result.notes[0]).toMatch(/^Shop.sfpkg: Skipped 4 files/);
  });

  test("may have PowerShell's backslashes, and a parameter file beside it", async () => {
    const { "ApplicationParameters/Cloud.xml": loose, ...packed } = FILES;
    const archive = replaced(await sf.zipOf(packed), "WebPkg/Service", "WebPkg\\Service");
    expectRead(await read({ archive, loose }));
  });

  test("names the entry that has a fault", async () => {
    const archive = await sf.zipOf({
      ...FILES,
      "ApplicationManifest.xml": APP.replace('Count="2"', 'Count="0"'),
    });
    expect((await read({ "a.zip": archive })).errors[0]).toMatch(
      /^a.zip\/ApplicationManifest.xml:5: InstanceCount/,
    );
  });

  test("is refused when it is cut short, damaged or something else", async () => {
    const stored = await sf.zipOf(FILES, false);
    const errorOf = async (archive: Buffer) => (await read({ archive })).errors.join();
    expect(await errorOf(stored.subarray(0, -30))).toContain("This archive cannot be read");
    expect(await errorOf(replaced(stored, 'Count="2"', 'Count="3"'))).toContain(
      "checksum of ApplicationManifest.xml",
    );
    expect(await errorOf(await sf.zipOf({ "xl/workbook.xml": "<workbook/>" }))).toContain(
      'save each sheet as "CSV UTF-8"',
    );
  });

  test("is refused past each limit, whatever size it claims", async () => {
    const errorOf = async (files: sf.Files) => (await read(files)).errors.join();
    const padded = (bytes: number) => sf.application(" ".repeat(bytes));
    const large = await sf.zipOf({ "a.xml": padded(2 * LIMITS.manifestBytes) });
    expect(await errorOf({ large })).toContain("past the limit of 8 MiB");
    large.writeUInt32LE(100, large.lastIndexOf("PK\x01\x02") + 24);
    expect(await errorOf({ large })).toContain("This archive cannot be read: too many bytes");

    const copies = (count: number, content) =>
      Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.xml`, content]));
    const full = await sf.zipOf({ "a.xml": padded(LIMITS.manifestBytes - 1_000) });
    expect(await errorOf(copies(17, full))).toContain("past the limit of 128 MiB unpacked");
    const many = await sf.zipOf(copies(LIMITS.manifestsPerImport + 1, APP), false);
    expect(await errorOf({ many })).toContain("past the limit of 2,000 manifests");
    const crowded = await sf.zipOf(
      Object.fromEntries(Array.from({ length: 1_001 }, (_, at) => [`${at}.dll`, ""])),
      false,
    );
    expect(await errorOf(copies(100, crowded))).toContain("past the limit of 100,000 entries");
  });
});
