/** Service Fabric's files, from the parts that a test cares about. */
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";

export type Files = Record<string, string | Uint8Array>;

export const XMLNS = 'xmlns="http://schemas.microsoft.com/2011/01/fabric"';

/** What it holds begins on line 3. */
export const application = (body: string, type = "ShopType") =>
  `<?xml version="1.0" encoding="utf-8"?>
<ApplicationManifest ApplicationTypeName="${type}" ApplicationTypeVersion="1.0" ${XMLNS}>
${body}
</ApplicationManifest>`;

export const imported = (policies = "", name = "WebPkg") =>
  `<ServiceManifestImport><ServiceManifestRef ServiceManifestName="${name}" ServiceManifestVersion="1.0"/><Policies>${policies}</Policies></ServiceManifestImport>`;

export const ofPackage = (attributes: string) =>
  `<ServicePackageResourceGovernancePolicy ${attributes}/>`;

export const ofCode = (name: string, attributes: string) =>
  `<ResourceGovernancePolicy CodePackageRef="${name}" ${attributes}/>`;

const entries = (values: Record<string, string | number>, attribute: string, tag = "Parameter") =>
  Object.entries(values)
    .map(([name, value]) => `<${tag} Name="${name}" ${attribute}="${value}"/>`)
    .join("");

export const defaults = (values: Record<string, string | number>) =>
  `<Parameters>${entries(values, "DefaultValue")}</Parameters>`;

export const parameterFile = (
  values: Record<string, string | number>,
  name = "Shop",
  attribute = "Value",
) =>
  `<Application Name="fabric:/${name}" ${XMLNS}>\n<Parameters>${entries(values, attribute)}</Parameters></Application>`;

export const services = (...each: string[]) =>
  `<DefaultServices>${each.join("")}</DefaultServices>`;

export const stateless = (attributes = "", body = "", { name = "Web", outer = "" } = {}) =>
  `<Service Name="${name}" ${outer}><StatelessService ServiceTypeName="WebType" ${attributes}>${body}</StatelessService></Service>`;

export const stateful = (attributes = "", body = "") =>
  `<Service Name="Cart"><StatefulService ServiceTypeName="CartType" ${attributes}>${body}</StatefulService></Service>`;

export const metrics = (...each: string[]) =>
  `<LoadMetrics>${each.map((attributes) => `<LoadMetric ${attributes}/>`).join("")}</LoadMetrics>`;

export const constraint = (text: string) => `<PlacementConstraints>${text}</PlacementConstraints>`;

export const serviceManifest = (
  code = ["A", "B"],
  { name = "WebPkg", ofType = "", host = "ExeHost" } = {},
) =>
  `<ServiceManifest Name="${name}" Version="1.0" ${XMLNS}>
<ServiceTypes><StatelessServiceType ServiceTypeName="WebType">${ofType}</StatelessServiceType><StatefulServiceType ServiceTypeName="CartType"/></ServiceTypes>
${code.map((one) => `<CodePackage Name="${one}" Version="1.0"><EntryPoint><${host}/></EntryPoint></CodePackage>`).join("")}
</ServiceManifest>`;

export const nodeType = (name: string, capacities = {}, properties = {}) =>
  `<NodeType Name="${name}"><Capacities>${entries(capacities, "Value", "Capacity")}</Capacities><PlacementProperties>${entries(properties, "Value", "Property")}</PlacementProperties></NodeType>`;

export const nodeList = (...nodes: [name: string, type: string, attributes?: string][]) =>
  `<Linux><NodeList>${nodes.map(([name, type, more = ""]) => `<Node NodeName="${name}" NodeTypeRef="${type}" IPAddressOrFQDN="host.invalid" ${more}/>`).join("")}</NodeList></Linux>`;

/** Its node types are on line 2, its nodes on line 3 and its settings on line 4. */
export const clusterManifest = (
  types = nodeType("Main"),
  infrastructure = nodeList(["n1", "Main"]),
  sections: Record<string, Record<string, string | number>> = {},
) =>
  `<ClusterManifest Name="c" Version="1" ${XMLNS}>
<NodeTypes>${types}</NodeTypes>
<Infrastructure>${infrastructure}</Infrastructure>
<FabricSettings>${Object.entries(sections)
    .map(([name, values]) => `<Section Name="${name}">${entries(values, "Value")}</Section>`)
    .join("")}</FabricSettings>
</ClusterManifest>`;

export const CORES = "servicefabric:/_CpuCores";
export const MEMORY = "servicefabric:/_MemoryInMB";

/** Two thirds and one third of a core, by the parameter file Cloud.xml. */
export const SHOP = {
  "ApplicationManifest.xml": application(
    defaults({ Cores: 3, Count: 1 }) +
      imported(
        ofPackage('CpuCores="[Cores]"') +
          ofCode("A", 'CpuShares="512" MemoryInMB="1024"') +
          ofCode("B", 'CpuShares="256" MemoryInMB="1024"'),
      ) +
      services(stateless('InstanceCount="[Count]"')),
  ),
  "WebPkg/ServiceManifest.xml": serviceManifest(),
  "WebPkg/Config/Settings.xml": `<Settings ${XMLNS}/>`,
  "WebPkg/Code/web.dll": "MZ\0",
  "ApplicationParameters/Cloud.xml": parameterFile({ Cores: 1 }),
  "ApplicationParameters/Local.xml": parameterFile({ Cores: 0.3 }),
};

export function writeFolder(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export function zipOf(files: Files, compress = true): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files))
    zip.addBuffer(Buffer.from(content), name, { compress });
  zip.end();
  return buffer(zip.outputStream);
}
