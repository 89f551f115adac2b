/** An application's parameters: the manifest's defaults, then a parameter file, then single values. */
import { NO_PARAMETER_FILE, type ParameterReading } from "@/lib/model/fabric-readings";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { type FileReport, quoted, shortened, someOf } from "../report";
import { attributeOf, type Document, elementsAt } from "./element";
import { anyCase, Fields, Names, type Substitute } from "./fields";

interface Parameter extends ParameterReading {
  /** Completes "the parameter X,". */
  readonly origin: string;
}

/** Null is the manifest's defaults, and undefined a choice that was refused. */
export function chooseParameterFile(
  files: readonly Document[],
  wanted: string | undefined,
  report: FileReport,
): Document | null | undefined {
  if (wanted === NO_PARAMETER_FILE) return null;
  if (wanted === undefined && files.length < 2) return files[0] ?? null;
  const pathOf = (name: string): string =>
    `/${name.replaceAll("\\", "/")}`.toLowerCase().replace(/\.xml$/, "");
  const exact = files.filter(({ file }) => file === wanted);
  const [match, ...others] =
    exact.length > 0 || wanted === undefined
      ? exact
      : files.filter(({ file }) => pathOf(file).endsWith(pathOf(wanted)));
  if (match && others.length === 0) return match;

  const problem =
    wanted === undefined
      ? "There are several parameter files"
      : `${quoted(wanted)} names ${match ? "several parameter files" : "no parameter file"}`;
  const paths = files.map(({ file }) => file);
  const names = paths.map((path) => path.slice(path.lastIndexOf("/") + 1));
  const choices = someOf(new Set(names).size === names.length ? names : paths);
  const among = files.length > 0 ? `one of ${choices}, or to ` : "";
  report.error(
    `${problem}. Set the option parameterFile to ${among}"${NO_PARAMETER_FILE}" for the manifest's defaults`,
  );
  return undefined;
}

function* entriesOf({ root, report }: Document): Generator<[string, Fields]> {
  const names = new Names("The parameter Name", report, anyCase);
  for (const element of elementsAt(root, "Parameters", "Parameter")) {
    const fields = new Fields(element, report);
    const name = fields.required("Name");
    if (name !== undefined && names.isNew(name, element.line)) yield [name, fields];
  }
}

export class Parameters {
  private readonly declared = new Map<string, Parameter>();
  private readonly used = new Set<Parameter>();

  constructor(private readonly manifest: Document) {
    for (const [name, fields] of entriesOf(manifest)) {
      const { element } = fields;
      if (!fields.value("DefaultValue") && fields.value("Value")) {
        const message = `The parameter ${quoted(name)} has a Value, where a manifest gives a DefaultValue`;
        manifest.report.error(message, element.line);
      }
      const value = fields.value("DefaultValue")?.value ?? "";
      const origin = `by its default on line ${element.line}`;
      this.declared.set(anyCase(name), { name, value, source: "default", origin });
    }
  }

  readFile(document: Document): void {
    const { file, root, report } = document;
    const slips: number[] = [];
    for (const { name, line } of root.children.filter(
      (one) => anyCase(one.name) !== "parameters",
    )) {
      report.warning(`<${shortened(name)}> is not read: values go inside <Parameters>`, line);
    }
    for (const [name, { element }] of entriesOf(document)) {
      const { line } = element;
      const given = attributeOf(element, "Value") ?? attributeOf(element, "DefaultValue");
      if (given && anyCase(given.name) !== "value") slips.push(line);
      if (!given) report.error(`The parameter ${quoted(name)} needs a Value`, line);
      else if (!this.set(name, given.value, "file", `from ${file}, line ${line}`)) {
        report.error(
          `The parameter Name ${quoted(name)} is not declared in the application manifest`,
          line,
        );
      }
    }
    if (slips.length === 0) return;
    const message =
      "DefaultValue is read as Value, which is what Service Fabric needs in a parameter file";
    report.warning(message, slips[0]);
  }

  override(values: Readonly<Record<string, string | number | boolean>>): void {
    const { report } = this.manifest;
    for (const [name, value] of Object.entries(values)) {
      const subject = `The option parameters names ${quoted(name)}`;
      if (this.declared.get(anyCase(name))?.source === "option") report.error(`${subject} twice`);
      else if (!this.set(name, String(value), "option", "from the option parameters")) {
        report.error(`${subject}, which the manifest does not declare`);
      }
    }
  }

  /** Once, and only where the whole value is `[Name]`. */
  readonly substitute: Substitute = (attribute) => {
    const name = /^\[(.*)\]$/.exec(attribute.value.trim())?.[1];
    if (name === undefined) return attribute;
    const parameter = this.declared.get(anyCase(name));
    if (!parameter) {
      const message = `${attribute.name} names the parameter ${quoted(name)}, which is not declared in <Parameters>`;
      return void this.manifest.report.error(message, attribute.line);
    }
    if (parameter.value.length > LIMITS.textLength) {
      const message = `${attribute.name} names the parameter ${quoted(name)}, which is past the limit of ${formatNumber(LIMITS.textLength)} characters`;
      return void this.manifest.report.error(message, attribute.line);
    }
    this.used.add(parameter);
    const origin = `the parameter ${shortened(parameter.name)}, ${parameter.origin}`;
    return { ...attribute, value: parameter.value, origin };
  };

  /** The others may be passwords and connection strings, and are never shown or kept. */
  inUse(): ParameterReading[] {
    return [...this.declared.values()]
      .filter((parameter) => this.used.has(parameter))
      .map(({ name, value, source }) => ({ name, value, source }));
  }

  private set(name: string, value: string, source: Parameter["source"], origin: string): boolean {
    const declared = this.declared.get(anyCase(name));
    if (declared) this.declared.set(anyCase(name), { name: declared.name, value, source, origin });
    return declared !== undefined;
  }
}
